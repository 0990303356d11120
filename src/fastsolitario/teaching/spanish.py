"""The Spanish for the template of each `Phrase`. A test checks that none is missing.

The words are those of the statement: mano, descarte, base and vuelta. So "vuelta" only ever means
a pass, and "perder" only the verdict. "Escribe" is both "it prints" and the order "print", so a
sentence that could be taken for advice names its subject: "El programa escribe".
"""

SPANISH = {
    # A game
    "Deal {deal} of {file}: {suits}": "Partida {deal} de {file}: {suits}",
    "Cards are turned one at a time.": (
        "Las cartas se sacan de una en una.\nLa letra es el palo: 2O es el 2 de oros."
    ),
    "Cards are turned {how}; in {turn}, {top} lands on top.": (
        "Las cartas se sacan {how}; en {turn}, {top} queda encima.\n"
        "La letra es el palo: 2O es el 2 de oros."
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
    "{wanted} is wanted, but stuck under {under}": "Hace falta {wanted}, pero lo tapa {under}.",
    "{value}{suit}": "el {value} de {suit}",
    "O": "oros",
    "C": "copas",
    "E": "espadas",
    "B": "bastos",
    "The rules allow no more passes.": "Las reglas no permiten más vueltas.",
    # Amounts
    "{number} card": "{number} carta",
    "{number} cards": "{number} cartas",
    "{number} deal": "{number} partida",
    "{number} deals": "{number} partidas",
    "{number} line": "{number} línea",
    "{number} lines": "{number} líneas",
    "{number} pass": "{number} vuelta",
    "{number} passes": "{number} vueltas",
    "{number} suit": "{number} palo",
    "{number} suits": "{number} palos",
    "{number} test": "{number} prueba",
    "{number} tests": "{number} pruebas",
    # The report
    "{first} {rest}": "{first} {rest}",
    "accepted": "aceptado",
    "wrong answer": "respuesta incorrecta",
    "time limit exceeded": "límite de tiempo superado",
    "run-time error": "error de ejecución",
    "endless output": "salida sin fin",
    "compile error": "error de compilación",
    "not graded": "sin evaluar",
    "{result}, first on the test {test}": "{result}; la primera prueba que falla es «{test}»",
    "Run as {entry}, it passed {passed} of {tests} tests; the slowest took {seconds} s.": (
        "Se ha ejecutado {entry}. Pruebas superadas: {passed} de {tests}. "
        "La más lenta ha tardado {seconds} s."
    ),
    "program": "programa",
    "result": "resultado",
    "passed": "superadas",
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
    # A submission that is not graded
    "It holds no files.": "La entrega no contiene ningún archivo.",
    "No program in C, C++, Java or Python was found, only this: {names}.": (
        "No se ha encontrado ningún programa en C, C++, Java o Python, solo esto: {names}."
    ),
    "Rename {name} to {better}, and hand it in again.": (
        "Cambia el nombre de {name} a {better} y vuelve a entregarlo."
    ),
    "Hand in your source files (.c, .cpp, .java or .py), loose or in a .zip.": (
        "Entrega tus archivos de código fuente (.c, .cpp, .java o .py), sueltos o en un .zip."
    ),
    "The only kinds of archive that can be opened are zip and tar.": (
        "Los únicos archivos comprimidos que se pueden abrir son los zip y los tar."
    ),
    "Code in a document or a picture cannot be compiled.": (
        "El código que está en un documento o en una imagen no se puede compilar."
    ),
    "Compiled files are not enough.": "No basta con los archivos ya compilados.",
    "Text that is typed into Moodle is not graded.": "El texto escrito en Moodle no se evalúa.",
    "A submission may have at most {most} {what}. Hand in only your source files.": (
        "Una entrega puede tener como mucho {most} {what}. Entrega solo tu código fuente."
    ),
    "files": "archivos",
    "levels of archives": "niveles de archivos comprimidos anidados",
    "MiB": "MiB",
    "sources and headers": "archivos de código y cabeceras",
    "The zip holds no files.": "El zip no contiene ningún archivo.",
    "It cannot be read: {cause}. Hand in your source files again.": (
        "La entrega no se puede abrir. Vuelve a entregar tu código fuente. Motivo: {cause}."
    ),
    "The fault lies with the machine that grades it: {cause}": (
        "El problema es del ordenador que corrige, no de la entrega: {cause}"
    ),
    "Its kind of main method needs Java {needed} or later, but it is graded with Java "
    "{version}. Write public static void main(String[] args), inside a class.": (
        "Esa forma del método main necesita Java {needed} o posterior, pero se corrige con Java "
        "{version}. Escribe public static void main(String[] args) dentro de una clase."
    ),
    "It uses the class IO of Java {needed}, but it is graded with Java {version}. Use "
    "System.out and a Scanner instead.": (
        "El programa usa la clase IO de Java {needed}, pero se corrige con Java {version}. Usa "
        "System.out y un Scanner en su lugar."
    ),
    # How a build ended
    "It holds more than one program: {one} and {other}. Hand in only one.": (
        "La entrega contiene más de un programa: {one} y {other}. Deja solo uno."
    ),
    "It has no main method. Write public static void main(String[] args).": (
        "Falta el método public static void main(String[] args)."
    ),
    "Its global or static arrays are too large to build. Make them smaller.": (
        "Sus arrays globales o estáticos son tan grandes que no se puede compilar. Redúcelos."
    ),
    "Write int main, not void main, and make it return 0.": (
        "Escribe int main, no void main, y haz que devuelva 0."
    ),
    "Only Visual Studio has {name}_s. Write {name}, with the arguments that it takes.": (
        "{name}_s solo existe en Visual Studio. Escribe {name}, con los argumentos que le "
        "corresponden."
    ),
    "It includes a header that only Windows or Visual Studio has. Remove that #include, and "
    "whatever needs it.": (
        "El programa incluye una cabecera que solo existe en Windows o en Visual Studio. Quita ese "
        "#include y lo que dependa de él."
    ),
    "A list has the method {method} only from Java {needed}, but it is graded with Java "
    "{version}. Use get, add and remove with an index instead.": (
        "Las listas solo tienen el método {method} desde Java {needed}, pero se corrige con Java "
        "{version}. Usa get, add y remove con un índice."
    ),
    "It uses a feature that is too new for Java {version}, with which it is graded. Write the "
    "line that the compiler shows in another way.": (
        "El programa usa algo demasiado nuevo para Java {version}, que es con el que se corrige. "
        "Escribe de otra forma la línea que señala el compilador."
    ),
    "The compiler of Java {version} says:\n{complaint}": (
        "El compilador de Java {version} dice:\n{complaint}"
    ),
    "The build went over its limits.": (
        "La compilación ha necesitado demasiado tiempo o demasiada memoria."
    ),
    # How a run ended
    "It was stopped after {seconds} seconds of sleeping or waiting.": (
        "Se ha interrumpido tras {seconds} segundos en pausa o a la espera."
    ),
    "It was still running after {seconds} seconds of CPU time, with a limit of {limit}.": (
        "Seguía en marcha tras {seconds} segundos de CPU, y el límite es de {limit}."
    ),
    "It is stuck on {deals}.": "Se queda atascado con una entrada de {deals}.",
    "Look for a loop that never ends, or a long pause.": (
        "Busca un bucle infinito o una pausa larga."
    ),
    "It was right on an input of {deals}.": "Ha respondido bien a una entrada de {deals}.",
    "Look for needless work, or for pauses.": "Busca trabajo innecesario o pausas.",
    "It had to be stopped, so grading ended with {tests} not run and not passed.": (
        "Ha habido que interrumpirlo, y la corrección ha acabado con {tests} sin ejecutar ni "
        "superar."
    ),
    "It prints without end.": "El programa escribe sin parar.",
    "It went over the limit on processes.": "Ha creado más procesos de los permitidos.",
    "It was ended by {signal}{said}": "El sistema lo ha interrumpido con la señal {signal}{said}",
    "It exited with code {code}{said}": "Ha terminado con el código de salida {code}{said}",
    "Its output for this input is right, but it must also end without an error.": (
        "Con esta entrada la salida es correcta, pero además debe terminar sin errores."
    ),
    "Its output for this input is right, but {advice}.": (
        "Con esta entrada la salida es correcta, pero {advice}."
    ),
    "main must return 0: write int main, not void main, and end it with return 0": (
        "main debe devolver 0: escribe int main, no void main, y termínalo con return 0"
    ),
    "it must end with exit code 0: do not call exit with any other": (
        "debe terminar con el código de salida 0: no llames a exit con ningún otro"
    ),
    "Any exit code but 0 counts as an error.": (
        "Cualquier código de salida distinto de 0 cuenta como error."
    ),
    "It reads past the end of the input. It must stop at the final 0, and not wait for a key.": (
        "El programa intenta leer cuando la entrada ya se ha acabado. Debe terminar al leer el 0 "
        "final, sin esperar a que se pulse una tecla."
    ),
    "It imports a module that is not there. Use only Python's standard library, and the files "
    "that you hand in.": (
        "El programa importa un módulo que no está disponible. Usa solo la biblioteca estándar de "
        "Python y los archivos que entregues."
    ),
    "It needs more memory than the limit of {limit} MiB (--memory-limit).": (
        "El programa necesita más memoria que el límite de {limit} MiB (--memory-limit)."
    ),
    "It reserves more memory than the limit of {limit} MiB (--memory-limit).": (
        "El programa reserva más memoria que el límite de {limit} MiB (--memory-limit)."
    ),
    "A large global or static array counts in full, even if unused. Make it smaller.": (
        "Un array global o estático grande cuenta entero, aunque no se use. Redúcelo."
    ),
    "Look for a huge array, or for a list that never stops growing.": (
        "Busca un array enorme o una lista que no pare de crecer."
    ),
    "Its stack overflowed.": "Se ha desbordado la pila de llamadas.",
    "Look for a recursion that never ends, or a huge local array.": (
        "Busca una recursión infinita o un array local enorme."
    ),
    "Look for a recursion that never ends.": "Busca una recursión infinita.",
    "It touched memory that is not its own.": "Ha accedido a memoria que no es suya.",
    "Look for a division by zero, with / or with %.": (
        "Busca una división entre cero, con / o con %."
    ),
    "It wrote more than {size} MiB to a file. It needs no files: only standard input and output.": (
        "Ha escrito más de {size} MiB en un archivo. No necesita archivos: solo la entrada y la "
        "salida estándar."
    ),
    "It opens a file that is not there. It must read the deals from standard input.": (
        "El programa abre un archivo que no existe. Debe leer las partidas de la entrada estándar "
        "(el teclado)."
    ),
    "It printed {lines} for {deals}.": "Ha escrito {lines} para {deals}.",
    "It failed once, but not when it was run again.": (
        "Ha fallado una vez, pero no al repetir la ejecución."
    ),
    "The search for a smaller input ran out of time.": (
        "No ha dado tiempo a seguir buscando una entrada más pequeña en la que falle."
    ),
    # Observations
    "A run with extra checks finds an error at {place}.": (
        "Al ejecutarlo con comprobaciones adicionales aparece un error en {place}."
    ),
    "The checks report: {fault}.": "Las comprobaciones indican: {fault}.",
    "That line goes outside an array (a buffer overflow).": "Esa línea se sale de un array.",
    "That function ends without returning a value.": "Esa función termina sin devolver un valor.",
    "That line divides by zero.": "Esa línea divide entre cero.",
    "That line computes a number that does not fit its type.": (
        "Esa línea calcula un número que no cabe en su tipo."
    ),
    "That line reads a variable that holds no valid value.": (
        "Esa línea lee una variable que no tiene un valor válido."
    ),
    "That line makes an array whose size is not positive.": (
        "Esa línea crea un array cuyo tamaño no es positivo."
    ),
    "That line frees memory twice, or not in the way that it was allocated.": (
        "Esa línea libera memoria dos veces, o de una forma que no corresponde a cómo se reservó."
    ),
    "That line asks for too much memory.": "Esa línea pide demasiada memoria.",
    "That line copies between two stretches of memory that overlap.": (
        "Esa línea copia entre dos zonas de memoria que se solapan."
    ),
    "That line touches memory that is not the program's own.": (
        "Esa línea accede a memoria que no es del programa."
    ),
    "The program aborts at that line.": "El programa aborta en esa línea.",
    "That line uses memory that has been freed.": "Esa línea usa memoria ya liberada.",
    "That line uses a null pointer, or an empty container.": (
        "Esa línea usa un puntero nulo o un contenedor vacío."
    ),
    "It is still accepted, but it could fail on another machine.": (
        "Se acepta igualmente, pero podría fallar en otro ordenador."
    ),
    "On the test {test}: {how}": "En la prueba «{test}»: {how}",
    "It fails only with one suit.": "Solo falla en partidas de un único palo.",
    "It fails only with four suits.": "Solo falla en partidas de cuatro palos.",
    "It fails only with fewer than four suits.": "Solo falla en partidas de menos de cuatro palos.",
    "It fails only with more than one suit.": "Solo falla en partidas de más de un palo.",
    "It fails only when {suit} is in play.": "Solo falla en partidas con {suit}.",
    "the suit O": "oros (O)",
    "the suit C": "copas (C)",
    "the suit E": "espadas (E)",
    "the suit B": "bastos (B)",
    "It fails only on deals that win.": "Solo falla en partidas que se ganan.",
    "It fails only on deals that lose.": "Solo falla en partidas que se pierden.",
    "It fails only on games of more than one pass.": "Solo falla en partidas de más de una vuelta.",
    "It is always right on the first deal of an input.": (
        "Siempre acierta en la primera partida de cada entrada."
    ),
    "Whenever it fails, it prints fewer lines than there are deals.": (
        "Siempre que falla, su salida tiene menos líneas que partidas tiene la entrada."
    ),
    "Whenever it fails, it prints more lines than there are deals.": (
        "Siempre que falla, su salida tiene más líneas que partidas tiene la entrada."
    ),
    # What a model of a mistake does
    "Its verdicts in these tests are those of a program that {habit}.": (
        "En estas pruebas responde igual que un programa que {habit}."
    ),
    "turns a stale card along with the lone last card of the hand": (
        "saca, junto a la última carta de la mano cuando va sola, otra que ya no está en ella"
    ),
    "drops the lone last card of the hand, instead of turning it": (
        "se olvida de la última carta de la mano cuando va sola, en vez de sacarla"
    ),
    "drops the lone last card of the hand, or adds a stale card to it": (
        "se olvida de la última carta de la mano cuando va sola, o saca con ella otra que ya no "
        "está"
    ),
    "never tries to place the lone last card of the hand": (
        "nunca intenta colocar la última carta de la mano cuando va sola"
    ),
    "judges progress per pair of cards turned, not per pass": (
        "comprueba si ha colocado algo tras cada pareja de cartas, y no tras cada vuelta"
    ),
    "reverses the order of the pile when it turns the waste over": (
        "invierte el orden de las cartas al pasar el descarte a la mano"
    ),
    "draws from the wrong end of the deck": "empieza a sacar por la última carta de la entrada",
    "reverses the pile before every pass": "invierte el orden de la mano antes de cada vuelta",
    "leaves the first card of a turn on top, not the last": (
        "deja encima del descarte la primera carta que saca, y no la última"
    ),
    "does not reset the foundations between deals": "no vacía las bases entre una partida y otra",
    "does not reset its count of the cards placed between deals": (
        "no pone a cero su contador de cartas colocadas entre una partida y otra"
    ),
    "ignores the limit on passes": "no respeta el límite de vueltas",
    "allows one pass more than the limit": "permite una vuelta más que el límite",
    "places at most {cards} after a turn, even if more would fit": (
        "coloca como mucho {cards} cada vez que saca, aunque pueda colocar más"
    ),
    "turns {cards} at a time, or looks at the waste that often": (
        "saca {cards} cada vez, o mira el descarte con esa frecuencia"
    ),
    "never redeals, and so wins only the games that take one pass": (
        "nunca empieza una segunda vuelta, y por eso solo gana las partidas que acaban en la "
        "primera"
    ),
    "gives up on any game that needs more than {cap} passes": (
        "abandona las partidas que necesitan más de {cap} vueltas"
    ),
    "skips the first deal": "se salta la primera partida",
    "skips the last deal": "se salta la última partida",
    "answers only the first deal": "solo resuelve la primera partida",
    "prints a verdict for the final 0 as well": "escribe también una respuesta para el 0 final",
    "prints GANA and PIERDE the wrong way round": "intercambia GANA y PIERDE",
    # Other mistakes
    "It printed {word} for every deal.": "Ha escrito {word} en todas las partidas.",
    "It prints nothing. It must read the deals from standard input, and write the verdicts to "
    "standard output.": (
        "El programa no escribe nada. Debe leer las partidas de la entrada estándar (el teclado) y"
        " escribir las respuestas en la salida estándar (la pantalla)."
    ),
    "It prints text besides the verdicts, such as {text}.": (
        "El programa escribe texto que no es GANA ni PIERDE, por ejemplo {text}."
    ),
    "The letter case is wrong: GANA and PIERDE must be in capitals.": (
        "El programa escribe minúsculas, pero GANA y PIERDE deben ir en mayúsculas."
    ),
    "Its verdicts are right but for letter case: they must be in capitals.": (
        "Las respuestas son correctas, pero deben ir en mayúsculas."
    ),
    "Each verdict must start a line of its own, with no line left blank.": (
        "Cada respuesta debe ir al principio de su propia línea, sin líneas en blanco."
    ),
    "Its output is right in every test, but {advice}.": (
        "La salida es correcta en todas las pruebas, pero {advice}."
    ),
    "It is too slow: the test {test} has {deals}, and --time-limit allows {limit} s of CPU time "
    "for the whole test.": (
        "Es demasiado lento: la prueba «{test}» tiene {deals}, y el límite (--time-limit) es de "
        "{limit} s de CPU para la prueba entera."
    ),
}
