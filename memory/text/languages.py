"""The words that carry no topic, and those that turn a statement round, by language.

Words are written as `fold` leaves them: lower case, without accents.
"""

from dataclasses import dataclass

import snowballstemmer

# For mixed ledgers, and languages without a stemmer. Words are read as English, which harms no others.
MULTILINGUAL = "multilingual"
LANGUAGES = frozenset([*snowballstemmer.algorithms(), MULTILINGUAL])


@dataclass(frozen=True)
class Grammar:
    function_words: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()


def _grammar(function_words: str, negations: str) -> Grammar:
    return Grammar(frozenset(f"{function_words} {negations}".split()), frozenset(negations.split()))


GRAMMARS = {
    "english": _grammar(
        """
        a an the this that these those some any each every all both either such other another same
        i me my mine myself we us our ours ourselves you your yours yourself he him his himself
        she her hers herself it its itself they them their theirs themselves
        someone something somewhere anyone anybody anything anywhere everyone everything
        what whats which who whom whose when where why how whether whatever whenever
        am is are was were be been being do does did doing done have has had having get gets got getting
        can could may might must shall should will would ought
        about above across after against along among around as at before behind below between by down
        during for from in inside into of off on onto out over per since through to toward towards under
        until up upon via with within
        and but or so if then than because while although though unless
        also again already just only even ever still yet very too quite really rather much many more most
        here there else please anymore
        """,
        "not no never none nor neither nobody nothing cannot without",
    ),
    "german": _grammar(
        """
        der die das den dem des ein eine einer einen einem eines dies diese dieser dieses jede jeder alle
        ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen man sich
        mein meine meinen meinem meiner dein deine sein seine seinen seiner ihre ihren ihrer unser unsere
        was wer wen wem wann wo warum wie welche welcher welches welchen welchem wohin woher
        bin bist ist sind war waren habe hast hat haben hatte wird werden wurde kann konnen soll muss
        an am auf aus bei beim bis durch fur gegen im in ins mit nach seit uber um unter vom von vor zu
        zum zur und oder aber dass wenn weil als ob auch noch schon nur sehr so da hier dort bitte
        """,
        "nicht kein keine keinen keinem keiner nie niemals nichts ohne",
    ),
    "french": _grammar(
        """
        le la les l un une des du de d ce c cet cette ces tout tous toute toutes
        je j me m moi tu te t toi il elle on nous vous ils elles se s lui leur leurs y en
        mon ma mes ton ta tes son sa ses notre nos votre vos
        que qu qui quoi quel quelle quels quelles quand ou comment pourquoi combien dont
        suis es est sommes etes sont etait etre ai as a avons avez ont avait avoir peut doit
        au aux avec chez dans depuis entre par pour sous sur vers et mais si donc car aussi tres ne n
        """,
        "pas jamais aucun aucune rien sans non",
    ),
    "spanish": _grammar(
        """
        el la los las lo un una unos unas este esta estos estas ese esa eso todo todos toda todas
        yo me mi mis tu te tus ella ellos ellas nos nosotros se su sus le les nuestro nuestra
        que quien cual cuales cuando donde como cuanto cuanta cuantos cuantas
        soy es son era fue ser estan estar estoy he ha han hay tiene tienen tengo puede debe
        a al con de del desde en entre hasta para por sobre y e o u pero si porque tambien muy mas ya
        """,
        "no nunca jamas ningun ninguna nada sin ni",
    ),
    "italian": _grammar(
        """
        il lo la l i gli le un uno una questo questa quello quella tutto tutti
        io mi tu ti lui lei noi ci voi vi loro si mio mia tuo tua suo sua nostro nostra
        che chi cosa quale qual quali quando dove come perche quanto quanti
        sono sei e siamo era essere ho hai ha hanno avere puo deve
        a al alla ai con da dal dalla di d del della dell dei delle in nel nella per su sul sulla tra fra
        ed o ma se anche molto piu gia
        """,
        "non mai nessun nessuno nessuna niente senza",
    ),
    "portuguese": _grammar(
        """
        o a os as um uma este esta isto esse essa isso todo todos toda todas
        eu me tu te ele ela nos eles elas voce se lhe meu minha seu sua nosso nossa
        que quem qual quais quando onde como quanto quantos porque
        sou e sao era foi ser estao estar tem tenho ter ha pode deve
        ao aos com de do da dos das desde em no na nas entre ate para por pelo pela sobre
        ou mas tambem muito ja
        """,
        "nao nunca jamais nenhum nenhuma nada sem nem",
    ),
    "dutch": _grammar(
        """
        de het een dit dat deze die elke alle ik mij me mijn jij je jouw hij hem zijn zij ze haar
        wij we ons onze jullie hun hen zich wat wie welk welke wanneer waar waarom hoe hoeveel
        ben bent is was waren heb hebt heeft hebben had wordt worden werd kan kunnen moet zal
        aan bij door in met na naar om onder op over te tot uit van voor
        en of maar als omdat dan ook nog al er
        """,
        "niet geen nooit niets zonder",
    ),
}


def grammar_of(language: str) -> Grammar:
    return GRAMMARS.get(language, Grammar())
