"""Lists of pupils, as people type, paste and save them."""

import pytest

from tutor_actors.classes import roster

BOTH = [("Zoé Silva", "zoe@example.org"), ("Ben Okafor", "")]


def read(text):
    return [(each.name, each.login) for each in roster.read(roster.decoded(text.encode()))]


@pytest.mark.parametrize(
    "text",
    [
        "Zoé Silva, zoe@example.org\nBen Okafor",
        "Zoe\u0301\u00a0Silva <Zoe@Example.org>,\n\n  Ben  Okafor  \n",
        "Zoé Silva mailto:zoe@example.org\rBen Okafor",
        "```csv\n# Year 5\nZoé\tSilva,zoe@example.org\nBen Okafor,\n```",
        "1\tZoé\tSilva\tzoe@example.org\n2\tBen\tOkafor\t",
        "\ufeffName,E-mail\r\nZoé Silva,zoe@example.org\r\nBen Okafor,\r\n,\r\n",
        "sep=;\nClasse de CM2;;\n\nNom;Prénom;Courriel;Né le\nSilva;Zoé;zoe@example.org;01/02/2017\nOkafor;Ben;;03/04/2017",
        '"ID","Last name","First name","Email address"\n"7","Silva","Zoé","zoe@example.org"\n"8","Okafor","Ben",""',
    ],
)
def test_each_form_gives_the_same_pupils(text):
    assert read(text) == BOTH


def test_the_addressees_of_a_mail_are_each_a_pupil():
    assert read('"Silva, Zoé" <zoe@example.org>; ben@example.org, ben@example.org,') == [
        ("Silva, Zoé", "zoe@example.org"),
        ("ben", "ben@example.org"),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n", "No pupil was found"),
        ("Name,Email\n", "No pupil was found"),
        ("Al,a@example.org\nBo,a@example.org", "Line 2: a@example.org is already given"),
        ("Al\n" + "x" * 81, "Line 2 needs a name"),
        ("Al,me@localhost", "Line 1"),
        ("Al\n" * 3_000, "at most 500"),
    ],
    ids=range(6),
)
def test_a_fault_names_its_cause(text, words):
    with pytest.raises(roster.FaultyRoster, match=words):
        read(text)
