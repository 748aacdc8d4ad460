import pytest

from unipoly.errors import UnipolyError

BODY = "PP,{PP},-10,165\nPEO,{PEO},-60,66\n"
HEADER = "Name,SMILES,Tg (°C),Tm (°C)\n"
EXPECTED = [("tg", 263.15), ("tm", 438.15), ("tg", 213.15), ("tm", 339.15)]


@pytest.mark.parametrize(
    "top",
    [
        "sep=,\n" + HEADER,
        "SMILES\n\n" + HEADER,
        "Exported,2027-01-02\nOperator,Kim,Lab,B,Structure,checked\n,,,\n" + HEADER,
        "# smiles, tg, tm, more, and more\n" + HEADER,
        "Identity,,Thermal,\n" + HEADER,
        HEADER + "---,---,---,---\n",
        HEADER + ",,-,-\n",
        HEADER + "Polyolefins,,,\n",
        "Name,SMILES,Tg,Tm\n,,°C,°C\n",
        "Name,SMILES,Tg,Tm\nunits,-,(deg C),[C]\n",
        "Name,SMILES,Tg,Tm\n,,DSC,DSC\n,,C,C\n",
        ",,Tg,Tm\nName,SMILES,°C,°C\n",
        ",,Temperatures (°C),\nName,SMILES,Tg,Tm\n",
        "Name,SMILES,Temperatures (°C),\n,,Tg,Tm\n",
        "Screening\nPolymer,Wiederholeinheit,Tg (°C),Tm (°C)\n",
        ' Name , SMILES , "Tg\n(°C)", Tm (°C) ,\n',
    ],
)
def test_what_stands_above_the_data(plan, values, top):
    assert values(top + BODY) == EXPECTED
    assert [row.names for row in plan(top + BODY).rows() if row.structure] == [("PP",), ("PEO",)]


def test_a_group_header_over_two_methods(plan):
    (row,) = plan("SMILES,Tg (K),\n,DSC,DMA\n{PP},263,270\n").rows()
    assert [(reading.value, reading.conditions) for reading in row.readings] == [
        (263, {"method": "DSC"}),
        (270, {"method": "DMA"}),
    ]


def test_a_repeated_header_is_skipped(plan):
    part = "Name,SMILES,Tg,Tm\n,,°C,°C\n" + BODY
    assert [row.number for row in plan(part + "\n" + part).rows()] == [3, 4, 8, 9]


@pytest.mark.parametrize("second", ["Name,SMILES,Tg (K),Tm (K)\n", "SMILES,Name,Tg (°C),Tm (°C)\n", ",,K,K\n"])
def test_a_second_table_stops_the_reading(plan, second):
    with pytest.raises(UnipolyError, match="row 4: a second table"):
        plan(HEADER + BODY + second + BODY)


def test_tables_side_by_side_stop_the_reading(plan):
    with pytest.raises(UnipolyError, match="side by side"):
        plan("SMILES,Tg (K),,SMILES,Tg (K)\n{PP},263,,{PEO},213\n")


def test_bad_structures_on_top_are_rows_and_no_header(plan):
    text = HEADER + "styrene,C=Cc1ccccc1,100,\nunknown,see notes,1,2\nblank,,5,6\n" + BODY
    assert [row.number for row in plan(text).rows()] == [2, 3, 4, 5, 6]


def test_row_numbers_count_the_lines_of_a_long_cell(plan):
    assert [row.number for row in plan('smiles,notes\n{PP},"one\ntwo"\n{PEO},\n').rows()] == [2, 4]


def test_short_rows_are_read_and_slipped_rows_are_not(values):
    text = HEADER + "PP,{PP},-10\nPEO,{PEO},-60,5,66\nPEO,{PEO},-60,5,\npoly(1,4-x),{PP},1,2\n" + BODY * 2
    assert values(text) == [("tg", 263.15), *[(None, "damaged row")] * 3, *EXPECTED * 2]


def test_unquoted_decimal_commas_under_a_trailing_separator(values):
    assert values("smiles,Eat,\n{PP},-5,14\n{PEO},-5.2\n") == [(None, "damaged row"), ("eat", -5.2)]


def test_a_row_index_and_an_unnamed_note_column(plan):
    (row,) = plan(",smiles,Tg (K),\n0,{PP},263,check again\n").rows()
    assert ([reading.property for reading in row.readings], row.metadata["column_4"]) == (["tg"], "check again")


def test_numbers_without_a_header_need_a_name(values):
    with pytest.raises(UnipolyError, match="--column 2=tg"):
        values("{PP},263\n{PEO},213\n")
    assert values("{PP},263\n{PEO},213\n", columns={"2": "tg"}, units={"tg": "K"}) == [("tg", 263), ("tg", 213)]


def test_a_single_column_under_an_unusual_header(plan):
    assert [row.number for row in plan("candidates\n{PP}\n{PEO}\n").rows()] == [2, 3]


def test_duplicate_headers_are_replicates(values):
    assert values("smiles,Tg (K),Tg (K),Tg (K).1\n{PP},263,265,267\n") == [("tg", 263), ("tg", 265), ("tg", 267)]


@pytest.mark.parametrize(
    "header", ["monomer SMILES,PSMILES_2,PSMILES", "SMILES,dimer,Repeat unit", "smiles,PSMILES_2,polymer_smiles"]
)
def test_the_structure_column_goes_by_header_and_content(plan, header):
    (row,) = plan(header + "\nC=C,*CCCC*,*CC*\n").rows()
    assert (row.structure, row.set_aside) == ("*CC*", None)


def test_two_unnamed_structure_columns_need_a_choice(plan):
    text = "left,right\n{PP},{PEO}\n"
    with pytest.raises(UnipolyError, match="left=smiles"):
        plan(text)
    assert next(plan(text, columns={"Right": "smiles"}).rows()).structure == "*CCO*"


def test_a_huge_cell_reaches_the_structure_parser_whole(plan):
    smiles = "*" + "C" * 200_000 + "*"
    assert [row.structure for row in plan(f"smiles,Tg (K)\n{smiles},300\n").rows()] == [smiles]


def test_a_group_above_the_header_can_say_that_values_are_computed(values):
    assert values(",Experiment,MD\nsmiles,Tg (K),Tg (K)\n{PS},373,441\n") == [("tg", 373), ("md_tg", 441)]
