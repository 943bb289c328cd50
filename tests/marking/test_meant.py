"""What is plainly meant passes, and nothing else does. The verdicts are model-labelled.

Each row is a question, its key, the answers that are right, and after `≠` those that must not pass.
"""

import pytest

from tests.support.marking import frozen, rows, said

TEXT = r"""
parler   to speak; to talk   to speak   to talk   speak   to talk, to speak   ≠   to say   to speak, to sing   to
voiture   car / automobile   car   Automobile   automobile/car   the car   ≠   car / bus   auto
maison   (the) house   house   the house   ≠   the   a house
le canapé   sofa, couch   sofa   a couch   couch or sofa   ≠   sofa bed   to couch
courir   (to) run   run   to run   ≠   to   ran
faire   to do, make   to make   do
le livre   book   the book   a book   ≠   to book
manger   eat   to eat
à gauche   to the left   ≠   the left   left
秋   fall (season)   fall   ≠   season
先生   teacher, professor; master   professor   a teacher   master
friend   ami(e)   ami   amie   ≠   amis
couleur   colo(u)r   color   colour
to get up   (se) lever   se lever   lever
sorcier   wizard ['wɪzəd]   wizard
to witness   erleben/bezeugen   bezeugen
to phone   téléphoner à qn   téléphoner à
What does "rapide" mean?   fast; quick   quick
Que veut dire « cupboard » ?   placard, armoire   armoire
What do we drive?   car / automobile   car
mirepoix   onion, carrot, celery   ≠   onion   onion, carrot
mirepoix   onion; carrot; celery   ≠   onion
mirepoix   onion / carrot / celery   ≠   celery
la mirepoix   oignon, carotte, céleri   ≠   oignon
bronze   copper, tin   ≠   copper
brass   copper/zinc   ≠   zinc
speed   km/h   ≠   km   h
Speed   distance / time   ≠   distance   time
vitesse   miles/hour   ≠   miles
et/ou   and/or   ≠   and   or
conjunction   and/or   ≠   and   or
protocol   TCP/IP   tcp/ip   ≠   TCP   IP
protocol   TCP / IP   ≠   TCP
architecture   client/server   ≠   client
hesten / heste   horse / horses   ≠   horse   horses
Primary colours   red, yellow, blue   ≠   red   red, blue
couleurs primaires   rouge, jaune, bleu   ≠   rouge
RGB   red, green, blue   ≠   green
Benelux   Belgium, Netherlands, Luxembourg   ≠   Belgium
+64   New Zealand, Pitcairn   ≠   Pitcairn
Where is the Torne Valley?   Sweden / Finland   ≠   Sweden
How tall is a grizzly?   8 feet (2.4 m)   8 feet   8 ft
search   O (log n)   ≠   O
lutter   to fight/struggle   to fight   struggle
徹夜   夜に眠らないで、朝まで起きている   ≠   夜に眠らないで
Louvre   Paris, France   ≠   France
aller   go, went, gone   ≠   went   go
go   went / gone   ≠   gone
couper   cut, cut, cut   ≠   cut
dog   der Hund, die Hunde   der Hund   ≠   die Hunde   die Hund
yes please   oui, s'il vous plaît   ≠   oui
roof   An overhang so steep, it is flat.   ≠   it is flat
What are bones for?   to support; to protect   ≠   to support
Which gases make up most of the air?   nitrogen, oxygen   nitrogen and oxygen   ≠   oxygen
rust   iron (III) oxide   ≠   iron oxide
slaked lime   Ca(OH)2   ≠   Ca2   CaOH2
length   len(s)   ≠   len   lens
linear   O(n)   ≠   O
verdict   (not) guilty   ≠   guilty
Which nerve runs through the carpal tunnel?   median nerve   the median nerve   It's the median nerve   ≠   the ulnar nerve
The carpal tunnel holds […].   median nerve   the median nerve
Which alliance did Britain join in 1907?   Triple Entente   the triple entente   Triple-Entente   ≠   the Triple Alliance
Which organelle makes ATP?   the mitochondrion   mitochondrion   ≠   the
What is a baby frog called?   a tadpole   tadpole
Quel nerf passe dans le canal carpien ?   nerf médian   le nerf médian   C’est le nerf médian   ≠   le nerf ulnaire
Quelle alliance date de 1907 ?   la Triple-Entente   triple entente
Quel gaz respire-t-on ?   l’oxygène   oxygène
Quel mot désigne un haut bâtiment ?   la tour   ≠   le tour   tour
dog   der Hund   ≠   die Hund   Hund   das Hund
tower   la tour   ≠   le tour   tour
tower   tour   ≠   le tour   la tour
le chien   the dog   dog   ≠   a dog
quelques   a few   ≠   few
Which key has no sharps or flats?   A minor   ≠   minor
at home   a casa   ≠   casa
eaten   mangé   ≠   a mangé
She plays ___.   tennis   ≠   the tennis
I want ___ home.   to go   ≠   go
Le chat est noir.   The cat is black.   ≠   cat is black
Je ne sais pas nager.   I can't swim   I cannot swim   ≠   I can swim
Translate: Il fait froid.   It is cold   it's cold   ≠   cold   its cold
How many legs has a spider?   8   eight   8 legs   ≠   six
mille   1,000   1000   1 000   ≠   1   100   1.000
How many metres are in a kilometre?   1000   1,000   1000 m   ≠   1   1000 km
How large was the army?   30,000 men   30000 men   ≠   30 men
Quelle est la densité de l'eau ?   1,000   1   1.0   ≠   1000
Combien de mètres dans un kilomètre ?   1000   1 000   ≠   1,000
pi   3.14   3,14   ≠   314
What is the usual dose?   0.5 mg   500 mcg   500 µg   0,5 mg   .5mg   ≠   500 mg   0.5 mcg   0.5   0.5 ml   0.5 Mg
What is 1 km in metres?   1000 m   1000   1,000 metres   ≠   1 km   100000 cm
sin 30°   \(\frac{1}{2}\)   1/2   0.5   ½   ≠   2   1/3   12
Write 1/2 as a decimal.   0.5   ≠   1/2
Which Python version added match?   3.10   ≠   3.1
blood pressure   120/80   ≠   1.5   3/2   120
jig   6/8   ≠   3/4
Bond   007   ≠   7
\((\ln x)' =\)   \(\frac{1}{x}\)   1/x   x^-1   ≠   x   -1/x
\(\sin 2x =\)   \(2\sin x\cos x\)   2 sin(x) cos(x)   ≠   sin 2x   sin x cos x
ammonia   \(\ce{NH_3}\)   NH3   ≠   NH4
\((AB)^T\)   \(B^TA^T\)   B^T A^T   ≠   A^T B^T
List nearly all files   ls -A   ls  -A   `ls -A`   ≠   ls -a   ls-A
List nearly all files   <code>ls -A</code>   ls -A   ≠   ls -a
Which flag?   the flag `-A`   the flag -A   ≠   the flag -a
Find it   $ find /usr -name gcc   find /usr -name gcc
first group   verbs in -er   Verbs in -ER
Greet   print('hi')   print("hi")   ≠   print(hi)   Print('hi')   print('Hi')
All rows   SELECT * FROM t WHERE a = 'Bo'   select * from t where a='Bo';   ≠   select * from t where a = 'bo'
"""
CODE = r"""
Greet   print("hi")   print('hi')   ≠   print('hi")
In Python, make a list   x = ["a"]   x = ['a']
In Swift, greet   print("hi")   ≠   print('hi')
Greet   printf("hi");   ≠   printf('hi');
Declare it   char c = 'a';   ≠   char c = "a";
Show it   echo "$HOME"   ≠   echo '$HOME'
What does Python print for ["a"]?   ['a']   ≠   ["a"]
Find Bo   SELECT id FROM t WHERE a <> 'Bo';   select ID from t where a != 'Bo'   ≠   SELECT id FROM t WHERE a <> "Bo";
Sort it   ORDER BY name DESC   order by name desc   ≠   order by name
Count in SQL   count(*)   COUNT(*)
Largest in Python   max(a)   ≠   MAX(a)
"""


def cases(check, table):
    for line in table.strip().splitlines():
        question, key, *given = (answer for _, answer in rows(f"_   {line}"))
        cut = given.index("≠") if "≠" in given else len(given)
        yield pytest.param(check, question, key, given[:cut], given[cut + 1 :], id=f"{question} {key}")


@pytest.mark.parametrize(("check", "question", "key", "right", "wrong"), [*cases("text", TEXT), *cases("code", CODE)])
def test_what_passes(check, question, key, right, wrong):
    drill = frozen(check, key, question)
    assert [each for each in (key, *right, *wrong) if said(drill, each) == "right"] == [key, *right]


@pytest.mark.parametrize(
    ("question", "key", "answer", "verdict"),
    [
        ("dog", "der Hund", "Hund", "again: article_missing"),
        ("dog", "chien", "le chien", "again: article_extra"),
        ("dog", "der Hund", "die Hund", "wrong: article"),
        ("dog", "der Hund", "Katze", "wrong"),
        ("Combien de mètres dans un kilomètre ?", "1000", "1,000", "again: separator"),
        ("parler", "to speak; to talk", "to speek", "wrong: one_letter"),
    ],
)
def test_what_is_said_of_the_rest(question, key, answer, verdict):
    assert said(frozen("text", key, question), answer) == verdict


def test_an_exact_key_is_read_as_it_is_written():
    assert said(frozen("text", "car / automobile", "voiture", exact=True), "car") == "wrong"
