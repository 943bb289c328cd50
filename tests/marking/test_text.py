"""The verdicts here are model-labelled."""

import pytest

from tests.support.marking import fault, frozen, rows, said

RIGHT = """
¡Buenos días, señor!   buenos días señor   Buenos días,señor.   BUENOS DÍAS; SEÑOR…
gato   ga\u00adto   \ufeffgato\u2060   "gato"   «gato»   ‘gato’   **gato**   `gato`   ｇａｔｏ   gato!!!   gato\ufe0f
aujourd'hui   aujourd’hui   aujourd`hui   aujourdʼhui   'aujourd'hui'
mother-in-law   mother‑in‑law   mother – in – law
Wait - what?   wait, what   Wait — what
你好，世界。   你好世界   你好, 世界
「はい」、そうです   はいそうです
ガス   ｶﾞｽ
كيف حالك؟   كيف حالك   كيـــف حالك?
می\u200cروم   میروم   مي روم
यह घर है।   यह घर है.
Ինչպե՞ս ես։   ինչպես ես
ሰላም ነው።   ሰላም ነው
Τι κάνεις;   τι κάνεις   τι κάνεισ?
ılık   Ilık   ILIK
İzmir   izmir   Izmir
Straße   straße   STRASSE   STRAẞE
cœur   coeur
și   şi
U.S.A.   USA   u.s.a
a+b   a + b
if x > 0   if x>0
E = mc^2   e=mc²   E=mc^{2}
H₂O   H2O   h2o
SO₄²⁻   SO4^2-   SO42-
1, 2, 3   1,2,3
May 5, 1990   may 5 1990
It is 5   it is 5!
1/2   ½
3.14   3,14
0.5   .5
pH   ph
5 cm   5cm
F#   F♯
x_1   x₁
Lisbon   lisbon 😊   (Lisbon)   _Lisbon_   Lisbon~
Stop—now!   stop now   stop--now
列夫·托尔斯泰   列夫・托尔斯泰   列夫托尔斯泰
$x^3$   x³
g''(x)   g″(x)
y ≥ 2   y>=2
3:4   3 : 4
2nd   2ⁿᵈ
¡Vamos ya!   !vamos ya!
"""
WRONG = """
10³   103
2^5   25
n!   n
7   7!
C++   C   C#
.NET   net
3.14   314   3 14
0.5   5
3:45   345
-4   4
x != 1   x = 1
its   it's
dogs'   dogs
re-sign   resign
Buße   Busse
10₂   102
a-b   a b   ab
कि   क
5 mW   5 MW
?   !
34   3;4   3、4   3…4
6! orders   6 orders
!done   done
g″(x)   g(x)
init   __init__
"""


@pytest.mark.parametrize(("key", "answer"), rows(RIGHT))
def test_what_does_not_change_the_meaning_does_not_count(key, answer):
    assert said(frozen("text", key), answer) == "right"


@pytest.mark.parametrize(("key", "answer"), rows(WRONG))
def test_what_changes_the_meaning_counts(key, answer):
    assert said(frozen("text", key), answer).startswith("wrong")


@pytest.mark.parametrize(
    ("key", "answer", "near_miss"),
    [
        ("año", "ano", "accents"),
        ("receive", "recieve", "one_letter"),
        ("necessary", "necesary", "one_letter"),
        ("кошка", "кошко", "one_letter"),
        ("a lot", "alot", "spacing"),
        ("it's", "its", "punctuation"),
        ("1945", "1946", None),
        ("dog", "cat", None),
    ],
)
def test_a_near_miss_is_named(key, answer, near_miss):
    assert said(frozen("text", key), answer) == (f"wrong: {near_miss}" if near_miss else "wrong")


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (" Geht’s,\u200b Frau Alt? ", "right"),
        ("geht's, frau Alt?", "wrong: case"),
        ("Geht's Frau Alt", "wrong: punctuation"),
    ],
)
def test_exact_counts_case_and_punctuation(answer, verdict):
    assert said(frozen("text", "Geht's, Frau Alt?", exact=True), answer) == verdict


def test_a_key_must_be_visible_and_an_argument_must_suit_its_check():
    assert fault("text", "\u200b") == "key_blank"
    assert {fault("text", "a", unit="m"), fault("text", "a", form="decimal"), fault("math", "a", exact=True)} == {
        "field_unused"
    }
