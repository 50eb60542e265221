"""The words by which a pasted list is read, in lower case and without accents."""

from typing import Final


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A column's heading is made of these four kinds alone.
FIRST: Final = _words("""
    first firstname given givenname forename forenames christian
    preferred nickname vorname vornamen rufname prenom prenoms
    pila primeiro proprio primer الاول الأول 名 名前 下の名前 めい メイ 名字
""")
LAST: Final = _words("""
    last lastname surname surnames family familyname nachname
    nachnamen familienname zuname famille apellido apellidos
    sobrenome apelido apelidos ultimo العائلة اللقب الاخير
    الأخير النسب 姓 姓氏 苗字 せい セイ
""")
WHOLE: Final = _words("""
    name names fullname student students studentname pupil
    pupils child children learner learners namen schuler
    schulerin schulerinnen schulername kind kinder nom noms
    eleve eleves nombre nombres alumno alumna alumnos alumnas
    alumnado estudiante estudiantes nome nomes aluno aluna
    alunos alunas estudante الاسم اسم الاسماء الأسماء أسماء
    اسماء الطالب الطالبة الطلاب التلميذ 氏名 生徒名 児童名 生徒氏名 児童氏名 生徒
    お名前 なまえ 姓名 学生 学生姓名
""")
FILLING: Final = _words("""
    s of the and full legal des der und in innen de du l et
    complet del y completo completos do da dos e a الكامل
""")

# A line with one of these is about the list, and names no pupil.
TITLES: Final = _words("""
    class classes list roster register grade year group room
    teacher total term school klasse klassenliste liste gruppe
    schule lehrer lehrerin gesamt summe classe groupe ecole
    clase curso grupo grado lista listado turma serie escola
    الصف الفصل قائمة المجموع 名簿 名单 班级 合計 合计 年 組 年組 班 年级 年级班
""")
# What a column beside the names may hold.
NOT_NAMES: Final = _words("""
    male female boy girl yes no true false none null na mannlich
    weiblich junge madchen ja nein fille garcon masculin feminin
    oui non masculino femenino feminino ذكر أنثى انثى 男 女 男子 女子
""")
AND: Final = _words("and und et y e &")
# These begin a first name of two words.
PREFIXES: Final = _words("abd abdul abu عبد أبو ابو")
# These begin a last name, whose initial comes after them.
PARTICLES: Final = _words("al da de del della der di do dos du el la le van von")

# Common first names. They only tell which part of a list is which: any name at all is taken.
GIVEN: Final = _words("""
    aaron abigail adam adrian ahmed aisha alba alejandro alex
    alexander ali alice amelia amir amy ana andrea andrew ann
    anna anne antonio arthur ava beatriz ben benjamin bruno
    camila camille carla carlos carmen charles charlie charlotte
    chloe clara daniel daniela david diego eduardo elena elias
    elijah elizabeth ella ellie emil emilia emily emma enzo eric
    ethan eva evelyn evie fatima felix fernando finn francisco
    freya gabriel gabriela george grace guilherme hana hanna
    hannah harry hassan helena henry hugo ibrahim ida ines irene
    isaac isabel isabella isla ivan ivy jack jacob jade james
    jan jane javier jean jessica joao john jonas jorge jose
    joseph joshua juan jules julia julian kate lara laura lea
    lena leo leon leonie leonor liam lily lina lisa louis louise
    luca lucas lucia lucy luis luisa luiza lukas luna manon
    manuel marco maria mariam mariana marie mario mark marta
    mary mason mateo matilde matteo matthew max maya mia michael
    miguel mila mohamed mohammed muhammad nathan nina noah nora
    oliver olivia omar oscar pablo paul paula pedro peter pierre
    poppy priya rafael raphael rose ruby ryan sam samuel
    santiago sara sarah sebastian sofia sophia sophie theo
    thomas tim tom tomas valentina valeria victoria william
    yusuf zara zoe محمد أحمد احمد علي عمر يوسف خالد فاطمة مريم
    سارة ليلى نور زينب
""")
