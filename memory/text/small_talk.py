"""Greetings and acknowledgements. A message is one only if it consists of nothing but these phrases."""

import regex

from memory.text.terms import fold

_PHRASES = """
    hi|hello|hey|hiya|howdy|yo|greetings|hi there|hello there|hey there|hi again|hello again|hey again
    good (morning|afternoon|evening|night|day)|morning|evening|night|goodnight
    how are you( doing)?( today)?|how s it going|how is it going|what s up|are you there|nice to meet you
    (i m|i am) (fine|good|ok|okay|well|back)|and you
    bye|goodbye|bye for now|see (you|ya)( later| soon| tomorrow)?|talk( to you)? (soon|later)|take care
    have a (good|great|nice|lovely) (day|one|night|evening|weekend)|you too
    (many )?thanks|thank you|thx|ty|ta|cheers|(so|very) much|a (lot|bunch|million)|again|anyway
    for (that|this|everything|(all )?(the|your) (help|tips?|info|advice|suggestions?|time))
    (i )?(really )?appreciate (it|that|the help)|much appreciated|you re welcome|no (problem|worries)
    ok|okay|k|kk|alright|all right|right|sure( thing)?|fine|yes|yeah|yep|yup|no|nope|nah|please|of course
    got (it|you)|gotcha|i see|i understand|understood|noted|will do|done|agreed|exactly|indeed|fair enough
    ((that|this|it)( s| is| was)? )?((really|very|so|super) )?(good|great|perfect|helpful|useful|fine|clear)
    ((that|this|it) )?(sounds|looks) (good|great|fine|perfect|like a plan)|((that|this) )?makes sense
    (that|this|it) (really )?(helps|helped|works|worked)|that s (all|it)( for (now|today))?|good to know
    cool|nice|awesome|excellent|brilliant|lovely|wonderful|amazing|fantastic|interesting|wow|sorry
    go (on|ahead)|continue|never mind|oh|ah|aha|hm+|lol|(ha){2,}|well|so|and|then
    hallo|guten (morgen|tag|abend)|danke( schon| sehr)?|vielen dank|ja|nein|alles klar|tschuss
    hola|buenos dias|buenas( tardes| noches)?|(muchas )?gracias|vale|si|adios|perfecto|de acuerdo
    bonjour|bonsoir|salut|merci( beaucoup)?|oui|non|d accord|au revoir|ciao|grazie|ola|obrigad[oa]
    привет|спасибо|да|нет|こんにちは|ありがとう(ございます)?|はい|你好|谢谢|好的|再见
"""
_ANY = "|".join(fold(line.strip()) for line in _PHRASES.strip().splitlines())
_SMALL_TALK = regex.compile(rf"(?:(?:{_ANY}) )*")
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+")
# Nothing longer is only small talk, and the limit keeps the pattern's work small.
_MOST_WORDS = 16


def is_small_talk(text: str) -> bool:
    """A message without words, such as an emoji, counts too."""
    words = _WORD.findall(fold(text))
    return len(words) <= _MOST_WORDS and bool(_SMALL_TALK.fullmatch("".join(f"{word} " for word in words)))
