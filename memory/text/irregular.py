"""English forms that no suffix rule connects. Forms that are also other words (left, saw, bit) stay out."""

_FAMILIES = """
    become became, begin began begun, bend bent, bleed bled, blow blew blown, break broke broken,
    bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen, come came,
    deal dealt, dig dug, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
    fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
    forbid forbade forbidden, forget forgot forgotten, freeze froze frozen, give gave given,
    go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept,
    know knew known, learn learnt, lend lent, lose lost, make made, mean meant, meet met, pay paid,
    rebuild rebuilt, ride rode ridden, run ran, say said, see seen, seek sought, sell sold, send sent,
    shake shook shaken, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat,
    sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck,
    strike struck, swim swam swum, take took taken, teach taught, tear tore torn, tell told, think thought,
    throw threw thrown, understand understood, wake woke woken, wear wore worn, win won,
    withdraw withdrew withdrawn, write wrote written, rewrite rewrote rewritten, child children,
    person people, man men, woman women, foot feet, tooth teeth, mouse mice, wife wives, knife knives,
    half halves, shelf shelves, index indices, analysis analyses, criterion criteria
"""

BASE_FORMS = {form: base for base, *forms in map(str.split, _FAMILIES.split(",")) for form in forms}
