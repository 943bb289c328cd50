"""What notes, questions and explanations show."""

import pytest

from tutor_actors.content.markdown import to_html
from tutor_actors.content.markup import rich


@pytest.mark.parametrize("render", [rich, to_html])
@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Run cp $SRC/$NAME .", "Run cp $SRC/$NAME ."),
        ("echo $A:$B ${C}${D} $HOME$USER $a.$b", "echo $A:$B ${C}${D} $HOME$USER $a.$b"),
        ("Pay $5 for `$x$` or `a$`", "Pay $5 for <code>$x$</code> or <code>a$</code>"),
        ("```sh\necho $a$ $$b$$\n```", "echo $a$ $$b$$"),
        ("**Is `*p` *it***", "<strong>Is <code>*p</code> <em>it</em></strong>"),
        (r"$$\begin{aligned}a &= b\\c &= d\end{aligned}$$", "<mtable"),
        ("So\n$$x$$\nholds", '<math display="block">'),
        ("the $n$th", "<mi>n</mi>"),
        ("**a** *b* ``c`d``", "<strong>a</strong> <em>b</em> <code>c`d</code>"),
        ("| a | b |\n|---|:-:|\n| `c` | d |", "<td><code>c</code></td>"),
        ("<b>a</b>", "&lt;b&gt;a&lt;/b&gt;"),
        ("![A & B](<my pics/a.png>)", '<img data-file="my%20pics/a.png" alt="A &amp; B">'),
        ("![[a.png|200]]", '<img data-file="a.png"'),
        ("![](../a.mp3) [sound:b.ogg]", '<audio data-file="a.mp3" controls preload="none"></audio> <audio data-file="b.ogg"'),
        ("![far](https://example.org/a.png)", '<a href="https://example.org/a.png"'),
        (r"[html]<u>\(x\)</u><code>\(y\)</code>[/html]", r"</math></u><code>\(y\)</code>"),
    ],
)  # fmt: skip
def test_notes_and_questions_show_the_same(render, text, shown):
    assert shown in render(text)


@pytest.mark.parametrize("text", ["a*b*c", "2 * 3 * 4", "int *a, *b", "*.md or *.txt", "__init__", "# of items", "- 5"])
def test_signs_in_a_question_stay(text):
    assert rich(text) == text


@pytest.mark.parametrize(
    "html",
    [
        '<script>x()</script><style>*{}</style><img src="a.png" onerror="x()" style="a:b">',
        '<a href="javascript:x()">a</a><a href="/logout">b</a><form action="/x"><input name="answer"></form>',
        '<img src="//example.org/a.png"><video src="https://example.org/a" poster="b" autoplay></video></div></form>',
        '<img alt="&quot;><script>x()</script>" src="a"><math><mtext><table><img src=x onerror=x()>',
    ],
)
def test_html_can_neither_run_nor_fetch(html):
    shown = rich(f"[html]{html}[/html]")
    for unsafe in ("<script", "<style", "onerror", "style=", "javascript:", " src=", "form>", "<input", "/logout"):
        assert unsafe not in shown
