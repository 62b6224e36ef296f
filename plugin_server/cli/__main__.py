from plugin_server.cli.main import main

main(prog_name="cockpit")
