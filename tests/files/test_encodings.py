"""A file in a legacy encoding is read rightly or refused, and is never garbled."""

import itertools

import pytest

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.reading import read_table

WESTERN = [
    *("Société Brévane SA", "Müller-Kölbach GmbH", "Crédit Général de l’Ouest"),
    *("Fundação São João", "Göteborgs Rör AB", "Hôtel Bénédicte", "Bäckerei Süß", "Café Désiré", "Acme Ltd"),
]
OTHERS = {
    "cp1250": ["Plzeňské strojírny", "Českomoravská stavební spořitelna", "Třinecké železárny a hutě"],
    "cp1251": ["Северная торговая компания", "Московский завод приборов", "Уральские машины"],
    "cp1253": ["Εθνική Τράπεζα της Ελλάδος", "Ελληνικά Πετρέλαια", "Πανεπιστήμιο Αθηνών"],
    "cp1254": ["Türk Kardiyoloji Derneği", "Boğaziçi Yatırım Bankası", "Anadolu Çalışanları Vakfı"],
    "cp1257": ["Vilniaus šilumos tinklai", "Klaipėdos jūrų krovinių kompanija", "Lietuvos geležinkeliai"],
    "cp932": ["トヨタ自動車株式会社", "ソニーグループ", "みずほフィナンシャルグループ"],
    "gb18030": ["中国工商银行股份有限公司", "上海汽车集团", "北京大学"],
    "cp949": ["삼성전자 주식회사", "현대자동차", "서울대학교"],
    "big5": ["台灣積體電路製造股份有限公司", "中華電信", "國立臺灣大學"],
    "cp866": ["Северная торговая компания", "Московский завод приборов", "Уральские машины"],
}


@pytest.fixture
def read_names(tmp_path):
    def read_names(names, saved_as, **options):
        (path := tmp_path / "a.csv").write_bytes("\n".join(["name", *names, ""]).encode(saved_as))
        return read_table(path, ReadOptions(**options))["name"].to_pylist()

    return read_names


def test_short_western_files_are_read(read_names):
    for names in itertools.combinations(WESTERN, 2):
        assert read_names(names, "cp1252") == list(names)


@pytest.mark.parametrize("encoding", OTHERS)
def test_other_encodings_are_read_however_far_down_they_show(read_names, encoding):
    names = [f"Plain Trading Company {number}" for number in range(2000)] + OTHERS[encoding]
    assert read_names(names, encoding) == names


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *((encoding, name) for encoding, names in OTHERS.items() for name in names),
        *(("gb18030", "华为"), ("cp932", "日立"), ("cp949", "기아"), ("cp1251", "ООО ЭТЕРНО")),
        *(("mac-roman", "Société Générale"), ("cp1252", "Compañía Ibérica SL")),
        ("cp1252", "Bières de Chimay Labouré"),
        *(("koi8-r", "Уральские машины"), ("cp1252", "Università Ca' Foscari"), ("cp1252", "Þór Orka ehf")),
    ],
)
def test_one_name_is_right_or_refused(read_names, encoding, name):
    try:
        assert read_names([name], encoding) == [name]
    except LinkOrgsError as error:
        assert "--encoding" in str(error)
        assert read_names([name], encoding, encoding=encoding) == [name]


def test_a_refusal_shows_the_readings_to_choose_from(read_names):
    with pytest.raises(LinkOrgsError, match="--encoding cp1254 if it says 'ŞİRKETİ'"):
        read_names(["ANKA ŞİRKETİ"], "cp1254")


def test_a_stray_byte_does_not_garble_a_utf_8_file(tmp_path):
    (path := tmp_path / "a.csv").write_bytes("\n".join(["name", *WESTERN[:2]]).encode() + b"\nCaf\xe9 Noir\n")
    with pytest.raises(LinkOrgsError, match="only partly UTF-8"):
        read_table(path)
