"""The problem's statement for some rules, in LaTeX and in HTML."""

import re

from ...game.rules import Rules
from ..cases import Case

SENTENCES = {
    "en": {
        "one": "Turn the next card of your hand face up onto the waste pile.",
        "several": "Turn the next {draw} cards of your hand face up onto the waste pile, one on "
        "another, so that the last lies on top. If fewer are left, turn those.",
        "redeal": r"Repeat both steps until your hand is empty, which ends one \emph{{pass}}. Then "
        "turn the waste over, without shuffling, and take it as your new hand. The cards that "
        "remain will come up in the same order as before.",
        "no redeal": "Repeat both steps until your hand is empty, which ends the game.",
        "stuck": "You lose if a whole pass moves no card there.",
        "limit": " You also lose if any card is left when pass number {passes} is over.",
        "left": "You lose if any card is left in the waste.",
        "input": "Sample input",
        "output": "Sample output",
    },
    "es": {
        "one": "Pon la siguiente carta de la mano boca arriba sobre el montón de descarte.",
        "several": "Pon las {draw} siguientes cartas de la mano boca arriba sobre el montón de "
        "descarte, una sobre otra, de modo que la última quede encima. Si quedan menos, pon las "
        "que haya.",
        "redeal": r"Repite ambos pasos hasta vaciar la mano, con lo que termina una "
        r"\emph{{vuelta}}. Entonces voltea el descarte, sin barajar, y tómalo como nueva mano. Las "
        "cartas que quedan saldrán en el mismo orden que antes.",
        "no redeal": "Repite ambos pasos hasta vaciar la mano, con lo que termina la partida.",
        "stuck": "Pierdes si en una vuelta entera no llevas ninguna.",
        "limit": " También pierdes si queda alguna carta al terminar la vuelta número {passes}.",
        "left": "Pierdes si queda alguna carta en el descarte.",
        "input": "Entrada de ejemplo",
        "output": "Salida de ejemplo",
    },
}
# Patterns for the little LaTeX that the templates use, and the HTML for each.
_AS_HTML = {
    r"\\problemname\{(.*?)}": r"<h1>\1</h1>",
    r"\\section\*\{(.*?)}": r"<h2>\1</h2>",
    r"\\emph\{(.*?)}": r"<em>\1</em>",
    r"\\texttt\{(.*?)}": r"<code>\1</code>",
    r"\\begin\{enumerate}": "<ol>",
    r"\\end\{enumerate}": "</ol>",
    r"\\item ": "<li>",
    r"\n\n(?=\w)": "\n\n<p>",  # a blank line before a word starts a paragraph
}


def sentences_for(rules: Rules, language: str) -> dict[str, str]:
    """Returns the sentences that depend on the rules, by their names in the template."""
    say = {
        name: sentence.format(draw=rules.draw, passes=rules.passes)
        for name, sentence in SENTENCES[language].items()
    }
    turn = say["several" if rules.draw > 1 else "one"]
    if rules.passes == 1:
        return {"turn": turn, "redeal": say["no redeal"], "loss": say["left"]}
    loss = say["stuck"]
    if rules.passes:
        loss += say["limit"]
    return {"turn": turn, "redeal": say["redeal"], "loss": loss}


def as_html(statement: str, sample: Case, language: str) -> str:
    """Returns a page with the statement, which is given in LaTeX, and then the sample."""
    for latex, html in _AS_HTML.items():
        statement = re.sub(latex, html, statement)
    for part, text in (("input", sample.text), ("output", sample.answer)):
        statement += f"\n<h2>{SENTENCES[language][part]}</h2>\n<pre>{text.decode()}</pre>\n"
    head = '<meta charset="utf-8">\n<title>Solitario</title>'
    return f'<!DOCTYPE html>\n<html lang="{language}">\n{head}\n{statement}'
