"""The Spanish for the template of each `Phrase`. A test checks that none is missing."""

SPANISH = {
    # A game
    "Deal {deal} of {file}: {suits}": "Partida {deal} de {file}: {suits}",
    "Cards are turned one at a time.": "Las cartas se sacan de una en una.",
    "Cards are turned {how}; in {turn}, {top} lands on top.": (
        "Las cartas se sacan {how}; en {turn}, {top} queda encima."
    ),
    "in pairs": "de dos en dos",
    "{draw} at a time": "de {draw} en {draw}",
    "Pass {number}": "Vuelta {number}",
    "turn": "saca",
    "place": "coloca",
    "foundations": "bases",
    "{placed} of {cards} cards placed in {passes}.": (
        "{placed} de {cards} cartas colocadas en {passes}."
    ),
    "is wanted, but stuck under": "hace falta, pero queda bajo",
    "The rules allow no more passes.": "Las reglas no permiten más vueltas.",
    # Amounts
    "{number} card": "{number} carta",
    "{number} cards": "{number} cartas",
    "{number} deal": "{number} partida",
    "{number} deals": "{number} partidas",
    "{number} line": "{number} línea",
    "{number} lines": "{number} líneas",
    "{number} passes": "{number} vueltas",
    "{number} suit": "{number} palo",
    "{number} suits": "{number} palos",
    "{number} pass": "{number} vuelta",
    # The report
    "accepted": "aceptado",
    "wrong answer": "respuesta incorrecta",
    "time limit exceeded": "límite de tiempo superado",
    "run-time error": "error de ejecución",
    "endless output": "salida sin fin",
    "compile error": "error de compilación",
    "not graded": "sin corregir",
    "{result}, first on the test {test}": "{result}, primero en la prueba «{test}»",
    "Run as {entry}, it passed {passed} of {tests} tests; the slowest took {seconds} s.": (
        "Ejecutado como {entry}, pasa {passed} de {tests} pruebas; la más lenta tarda {seconds} s."
    ),
    "program": "programa",
    "result": "resultado",
    "passed": "pasa",
    "seconds": "segundos",
    "mistake": "fallo",
    "The game that it gets wrong, played by the rules:": (
        "La partida en la que falla, jugada según las reglas:"
    ),
    "Smallest failing input:": "Entrada más pequeña en la que falla:",
    "In these tests:": "En estas pruebas:",
    "Expected:": "Salida esperada:",
    "Printed:": "Salida obtenida:",
    "(nothing)": "(nada)",
    # How a build or a run ended
    "It holds more than one program: {one} and {other}. Hand in only one.": (
        "Contiene más de un programa: {one} y {other}. Entrega solo uno."
    ),
    "It has no main method.": "No tiene método main.",
    "The build went over its limits.": "La compilación ha superado sus límites.",
    "It was stopped after {seconds} seconds of sleeping or waiting.": (
        "Se ha detenido tras {seconds} segundos dormido o esperando."
    ),
    "It was still running after {seconds} seconds of CPU time.": (
        "Seguía en marcha tras {seconds} segundos de CPU."
    ),
    "It prints without end.": "Escribe sin parar.",
    "It went over the limit on memory.": "Ha superado el límite de memoria.",
    "It went over the limit on processes.": "Ha superado el límite de procesos.",
    "It was ended by {signal}{said}": "Ha terminado por la señal {signal}{said}",
    "It exited with code {code}{said}": "Ha terminado con el código {code}{said}",
    "It is stuck on {deals}. {how}": "Se queda atascado con {deals}. {how}",
    "It printed {lines} for {deals}.": "Ha escrito {lines} para {deals}.",
    "It failed once, but not when it was run again.": (
        "Ha fallado una vez, pero no al repetir la ejecución."
    ),
    "The search for a smaller input ran out of time.": (
        "Se ha agotado el tiempo para buscar una entrada más pequeña."
    ),
    # Observations
    "A sanitizer stops it at {place}, and reports: {fault}.": (
        "Un sanitizador lo detiene en {place}, e indica: {fault}."
    ),
    "On the test {test}: {how}": "En la prueba «{test}»: {how}",
    "It fails only with one suit.": "Solo falla con un palo.",
    "It fails only with four suits.": "Solo falla con cuatro palos.",
    "It fails only with fewer than four suits.": "Solo falla con menos de cuatro palos.",
    "It fails only with more than one suit.": "Solo falla con más de un palo.",
    "It fails only when the suit {letter} is in play.": (
        "Solo falla cuando está en juego el palo {letter}."
    ),
    "It fails only on deals that win.": "Solo falla en partidas que se ganan.",
    "It fails only on deals that lose.": "Solo falla en partidas que se pierden.",
    "It fails only on games of more than one pass.": "Solo falla en partidas de más de una vuelta.",
    "It is always right on the first deal of an input.": (
        "Siempre acierta la primera partida de una entrada."
    ),
    "Whenever it fails, it prints fewer lines than there are deals.": (
        "Siempre que falla, escribe menos líneas que partidas hay."
    ),
    "Whenever it fails, it prints more lines than there are deals.": (
        "Siempre que falla, escribe más líneas que partidas hay."
    ),
    # Mistakes
    "At the end of the hand, it turns a stale card along with the lone last one.": (
        "Al final de la mano, saca con la última carta otra que ya no está en ella."
    ),
    "It drops the lone last card of the hand, instead of turning it.": (
        "Pierde la última carta de la mano cuando va sola, en vez de sacarla."
    ),
    "It mishandles the lone last card: it drops it, or adds a stale card.": (
        "Trata mal la última carta cuando va sola: la pierde, o saca otra que ya no está."
    ),
    "It never tries to place the lone last card of the hand.": (
        "Nunca intenta colocar la última carta de la mano cuando va sola."
    ),
    "It judges progress per pair of cards turned, not per pass.": (
        "Comprueba si hay avance en cada pareja de cartas, no en cada vuelta."
    ),
    "It reverses the order of the pile when it turns the waste over.": (
        "Invierte el orden del montón al darle la vuelta."
    ),
    "It draws from the wrong end of the deck.": (
        "Saca las cartas por el extremo equivocado del mazo."
    ),
    "It reverses the pile before every pass.": "Invierte el montón antes de cada vuelta.",
    "It leaves the first card of a turn on top, not the last.": (
        "Deja encima la primera carta que saca, no la última."
    ),
    "It does not reset the foundations between deals.": "No reinicia las bases entre partidas.",
    "Its count of the cards placed is not reset between deals.": (
        "No reinicia entre partidas la cuenta de cartas colocadas."
    ),
    "It ignores the limit on passes.": "No respeta el límite de vueltas.",
    "It allows one pass more than the limit.": "Permite una vuelta más que el límite.",
    "It stops a cascade early: it places at most {cards} after a turn.": (
        "Deja de colocar antes de tiempo: coloca como mucho {cards} cada vez que saca."
    ),
    "It turns {cards} at a time, or looks at the waste that often.": (
        "Saca {cards} cada vez, o mira el descarte con esa frecuencia."
    ),
    "It never redeals: it wins only the games that take one pass.": (
        "Nunca da otra vuelta: solo gana las partidas que acaban en la primera."
    ),
    "It has a cap on passes: it loses every game that needs more than {cap}.": (
        "Limita las vueltas: pierde todas las partidas que necesitan más de {cap}."
    ),
    "It skips the first deal.": "Se salta la primera partida.",
    "It skips the last deal.": "Se salta la última partida.",
    "It answers only the first deal.": "Solo responde a la primera partida.",
    "It prints a verdict for the final 0 as well.": "Escribe también un veredicto para el 0 final.",
    "It prints GANA and PIERDE the wrong way round.": "Escribe GANA y PIERDE al revés.",
    "It always prints {word}.": "Siempre escribe {word}.",
    "It prints text besides the verdicts, such as {text}.": (
        "Escribe algo más que los veredictos, por ejemplo {text}."
    ),
    "Its verdicts are right but for letter case: they must be in capitals.": (
        "Los veredictos son correctos, pero deben ir en mayúsculas."
    ),
    "Its verdicts are right, but each must start a line, with none left blank.": (
        "Los veredictos son correctos, pero cada uno debe empezar una línea, sin dejar "
        "ninguna en blanco."
    ),
    "It is too slow: it answers {deals} rightly, but takes {seconds} seconds over that.": (
        "Es demasiado lento: responde bien a {deals}, pero tarda {seconds} segundos."
    ),
}
