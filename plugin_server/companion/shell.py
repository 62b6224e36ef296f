"""Which command lines are an agent's bookkeeping and nothing else."""

import re

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

LONGEST = 64 * 2**10
_BOOKKEEPING = (["topic", "set"], ["topic", "list"], ["report"], ["ask"], ["recap"], ["release", "request"])
# The parser finds the structure. These leave no room for a shell to read one of its tokens differently.
_WORD = re.compile(r"[\w@%+:,./-][\w@%+=:,./-]*")
_DOUBLE_QUOTED = re.compile(r'"(?:[^"\\$`]|\\.)*+"', re.DOTALL)
_SINGLE_QUOTED = re.compile(r"'[^']*'")
_GAP = re.compile(rb"[ \t]+(?:\\\n[ \t]*)*")
_ESCAPED_QUOTE = "\\'"
_PARSER = Parser(Language(tree_sitter_bash.language()))


def is_bookkeeping(command: str) -> bool:
    words = _words(command.strip(" \t\n"))
    if words[:1] != ["cockpit"] or not any(words[1 : 1 + len(start)] == start for start in _BOOKKEEPING):
        return False
    return words[1] != "recap" or words[2:] in ([], ["--json"])  # an argument would name another session


def _words(command: str) -> list[str]:
    """As they are written, if this is one simple command of literal words. Otherwise none."""
    if len(command) > LONGEST or not command.replace("\n", "").replace("\t", "").isprintable():
        return []
    source = command.encode()
    program = _PARSER.parse(source).root_node
    if program.has_error or [each.type for each in program.children] != ["command"]:
        return []
    name, *arguments = program.children[0].children
    if name.type != "command_name" or name.start_byte or not all(map(_is_literal, arguments)):
        return []
    nodes = [name, *arguments]
    gaps = (source[before.end_byte : after.start_byte] for before, after in zip(nodes, arguments, strict=False))
    is_whole = nodes[-1].end_byte == len(source) and all(map(_GAP.fullmatch, gaps))
    return [_text(node) for node in nodes] if is_whole else []


def _text(node: Node) -> str:
    return (node.text or b"").decode()


def _is_literal(node: Node) -> bool:
    text = _text(node)
    match node.type:
        case "word" | "number":
            return bool(_WORD.fullmatch(text)) or text == _ESCAPED_QUOTE
        case "raw_string":
            return bool(_SINGLE_QUOTED.fullmatch(text))
        case "string":
            return bool(_DOUBLE_QUOTED.fullmatch(text))
        case "concatenation":
            return all(map(_is_literal, node.children)) and "".join(map(_text, node.children)) == text
    return False
