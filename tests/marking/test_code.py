"""The verdicts here are model-labelled."""

import pytest

from tests.support.marking import frozen, said

LOOP = "for i in range(3):\n    if i:\n        print(i)\n    n += 1"


@pytest.mark.parametrize(
    ("key", "answer", "verdict"),
    [
        (LOOP, f"```python\n{LOOP}\n```", "right"),
        (LOOP, LOOP.replace("    ", "\t").replace("\n", " \r\n\r\n"), "right"),
        (LOOP, LOOP.replace("    ", "  "), "right"),
        (LOOP, LOOP.replace("    n", "n"), "wrong: layout"),
        (LOOP, LOOP.replace("    n", "      n"), "wrong: layout"),
        ("    a = 1\n    b = 2", "a=1\nb=2", "right"),
        ("```js\nlet a = -1;\n```", "let a=-1 ;", "right"),
        ("f(a, b)", "f(\n  a,\n  b\n)", "right"),
        ("f(a)", "```f(a)```", "right"),
        ('print("hi")', "print(“hi”)", "right"),
        ("i--;", "i—;", "right"),
        ("x\u00a0= 1", "x\u200b = 1", "right"),
        ("return -x", "return - x", "right"),
        ('print("a b")', 'print("a  b")', "wrong: one_token"),
        ('puts("hi");', "puts('hi');", "wrong: quotes"),
        ("print(x)", "Print(x)", "wrong: case"),
        ("while x > 0:", "while x > 0", "wrong: punctuation"),
        ("a == b", "a = = b", "wrong"),
        ("a <= b", "a < b", "wrong: one_token"),
        ("int x", "intx", "wrong"),
        ("x = 1.5", "x = 1 . 5", "wrong"),
        ("ls -l | wc -l", "ls  -l|wc -l", "right"),
        ("ls -l", "ls-l", "wrong"),
        ("git add .", "git add.", "wrong"),
        ("ls = 5", "ls=5", "right"),
        ("Map<K, List<V>> m;", "Map<K,List<V> > m;", "right"),
        ("s[::2]", "s[ : : 2]", "right"),
        ("n <- 1", "n<-1", "right"),
        ("n <- 1", "n < -1", "wrong"),
        ("n < -1", "n<-1", "right"),
        ("t = `a b`", "t = `a  b`", "wrong: one_token"),
        ("fn f<'a>(s: &'a str)", "fn f<'a>(s:&'a str)", "right"),
        ("rm -r /tmp/a", "rm -r / tmp/a", "wrong"),
    ],
)
def test_code_is_equal_token_by_token(key, answer, verdict):
    assert said(frozen("code", key), answer) == verdict


def test_any_of_the_keys_will_do():
    assert said(frozen("code", "n += 1", also=("n = n + 1",)), "n=n+1") == "right"
