"""Class lists as people paste them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrmatch_shared.rooms.lobby.name_list import read_names
from attrmatch_shared.rooms.lobby.names import clean_name
from tests.rooms.stage import refused

THREE = ("Anna", "Ben", "Chidi")


@pytest.mark.parametrize(
    "text",
    [
        "Anna\nBen\nChidi",
        "\ufeff\r\n Anna \r\n\r\nBen\r\nChidi\r\n",
        "Anna, Ben, Chidi",
        "Anna,\nBen,\nChidi",
        "Anna; Ben; Chidi;",
        "Anna\tBen\tChidi",
        "Anna, Ben and Chidi.",
        "Anna, Ben\nChidi",
        "Class 5b: Anna, Ben, Chidi",
        "1. Anna\n2) Ben\n3 Chidi",
        "1. Anna 2. Ben 3. Chidi",
        "1.\tAnna Smith\n2.\tBen Jones\n3.\tChidi Okafor",
        "• Anna\n- Ben\n* Chidi",
        "•\tAnna\n•\tBen\n•\tChidi",
        "\"Anna\", “Ben”, 'Chidi'",
        'Anna\n"Ben\nChidi',
        "ANNA\nBEN\nCHIDI",
        "Mrs Smith's class\nNames:\nAnna (new)\nBen\nChidi\nTotal: 3",
        "Name\nAnna Smith\nBen van Dyke\nChidi Okafor",
        "Smith Anna\nJones Ben\nOkafor Chidi",
        "SMITH Anna\nDE LA TOUR Ben\nOKAFOR Chidi",
        "Smith, Anna\nJones, Ben\nOkafor, Chidi",
        "Name\nSmith, Anna\nJones, Ben\nOkafor, Chidi",
        "Last, First\nSmith, Anna\nJones, Ben\nOkafor, Chidi",
        "Smith, Anna; Jones, Ben; Okafor, Chidi",
        'Student,Born\n"Smith, Anna",2017-03-04\n"Jones, Ben",1/2/17\n"Okafor, Chidi",',
        "Name,Born\nAnna Smith,3 May 2017\nBen Jones,1 June 2017\nChidi Okafor,",
        "Name,Notes\nAnna Smith,needs glasses\nBen Jones,left handed\nChidi Okafor,very shy",
        "Anna\tSmith\nBen\tJones\nChidi\tOkafor",
        "Smith\tAnna\nJones\tBen\nOkafor\tChidi",
        "Smith\tAnna\tF\t3 May 2017\ta@x.org\nJones\tBen\tM\t\tb@x.org\nOkafor\tChidi\tM\t\t",
        "5b,Smith,Anna,female\n5b,Jones,Ben,male\n5b,Okafor,Chidi,male",
        "Anna Smith\tJane Smith\nBen Jones\tMark Jones\nChidi Okafor\tMary Okafor",
        "Anna Smith <a@x.org>, Ben Jones <b@x.org>, Chidi Okafor <c@x.org>",
        "Year 5\n\nStudent ID\tSurname\tFirst name\n7\tLee\tAnna\n8\tMax\tBen\n\t\t\n9\tTom\tChidi",
        "\tSurname\tFirst name\n1\tLee\tAnna\n2\tMax\tBen\n3\tTom\tChidi",
        "| First | Last |\n|---|---|\n| Anna | A |\n| Ben | B |\n| Chidi | C |",
        "Nr.;Name;Vorname\n1;Paul;Anna\n2;Jan;Ben\n3;Max;Chidi",
        "Nom\tPrénom\nPaul\tAnna\nJean\tBen\nLouis\tChidi",
        "Apellidos,Nombre\nGarcía López,Anna\nRuiz Gil,Ben\nSanz Paz,Chidi",
        "Apellidos y nombre\nGarcía López, Anna\nRuiz Gil, Ben\nSanz Paz, Chidi",
        "Nome do aluno\nAnna da Silva\nBen dos Santos\nChidi Costa Lima",
        "First name  Last name\nAnna  Smith\nBen  Jones\nChidi  Okafor",
    ],
)
def test_only_the_first_names_are_taken(text):
    assert read_names(text).names == THREE


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Anna Smith\nAnna van Berg\nBen Jones", "Anna S./Anna B./Ben"),
        ("Anna\nanna\nAnna 3", "Anna/anna (2)/Anna (3)"),
        ("Anna Smith\nAnna Stone", "Anna S./Anna S. (2)"),
        ("Anna B.\nAnna K\nBen", "Anna B./Anna K./Ben"),
        ("Mary Jane\nJean-Luc\nD'Arcy\nTJ", "Mary Jane/Jean-Luc/D'Arcy/TJ"),
        ("José Luis García\nAna Ruiz", "José Luis/Ana"),
        ("Anna, Ben\nClara, David", "Anna/Ben/Clara/David"),
        ("Oluwa, Xin, Ravi\nTariq, Bo, Wren", "Oluwa/Xin/Ravi/Tariq/Bo/Wren"),
        ("Anna Ben Chidi Dev", "Anna/Ben/Chidi/Dev"),
        ("Anna\nKind\nNome\nBen", "Anna/Kind/Nome/Ben"),
        ("氏名\n山田\u3000太郎\n佐藤 花子", "太郎/花子"),
        ("番号\t姓\t名\n1\t山田\t太郎\n2\t林\t蓮", "太郎/蓮"),
        ("はると、ゆい、そうた", "はると/ゆい/そうた"),
        ("姓名\n王小明\n李华", "王小明/李华"),
        ("الاسم\nعبد الله الحسن\nمريم الخطيب", "عبد الله/مريم"),
        ("أحمد، ليلى، عمر", "أحمد/ليلى/عمر"),
        ("Name", ""),
        ("12, a@x.org\n", ""),
    ],
)
def test_twins_and_other_ways_to_write_a_name(text, names):
    assert "/".join(read_names(text).names) == names


@pytest.mark.parametrize("between", ["\t", " "])
def test_a_guess_at_the_order_can_be_turned_round(between):
    text = f"Okafor{between}Chidi\nNg{between}Wren"
    assert read_names(text) == (("Okafor", "Ng"), True)
    assert read_names(text, reverse=True).names == ("Chidi", "Wren")
    assert not read_names("Surname\tFirst name\nNg\tWren").reversible


def test_a_list_has_at_most_200_names():
    assert len(set(read_names("Jo\n" * 200).names)) == 200
    with refused("storage_limit"):
        read_names("Jo, " * 201)


@given(
    st.text() | st.lists(st.sampled_from([*'\t\n,;" 1.(:名', "Name", "Anna", "Last"])).map("".join)
)
def test_any_text_gives_names_that_a_class_takes(text):
    assert all(name and clean_name(name) == name for name in read_names(text).names)
