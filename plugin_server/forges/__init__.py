"""Pull requests, from GitHub and from Gitea or Forgejo, and the local review gate."""
