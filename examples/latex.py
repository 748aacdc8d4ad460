"""Write latex.xlsx, a made-up laboratory workbook. Its values are model-compiled: none of them was measured.

Tg follows the Fox equation and water uptake a mean by mass, from values that a language model recalled, with scatter.
"""

import random
from datetime import datetime
from pathlib import Path

import xlsxwriter

# Each homopolymer's Tg in K, and its water uptake in %.
MONOMERS = {"Styrene": (376, 0.6), "BA": (221, 5.5), "MMA": (381, 3.2), "2-EHA": (208, 2.6)}
RECIPES = (
    "100 0 0 0, 80 20 0 0, 65 35 0 0, 45 55 0 0, 25 75 0 0, 0 100 0 0, 0 80 20 0, 0 65 35 0, 0 45 55 0, 0 25 75 0, "
    "0 0 100 0, 75 0 0 25, 45 0 0 55, 0 0 70 30, 0 0 35 65, 0 0 0 100, 50 0 50 0, 35 30 35 0, 20 60 20 0, 60 25 15 0, "
    "15 35 50 0, 40 20 25 15, 10 45 25 20, 45 55 0 0"
)


def main() -> None:
    scatter = random.Random(0)
    with xlsxwriter.Workbook(Path(__file__).with_suffix(".xlsx")) as book:
        book.set_properties({"created": datetime(2026, 1, 1)})
        sheet, bold = book.add_worksheet("Latex series"), book.add_format({"bold": True})
        sheet.set_column(0, 7, 16)
        sheet.write(0, 0, "Acrylic binders. Model-compiled example: none of these values was measured.", bold)
        headers = ["Sample", *(f"{name} (wt%)" for name in MONOMERS), "Tg (°C)", "Water uptake (%)", "Notes"]
        sheet.write_row(2, 0, headers, bold)
        for number, recipe in enumerate(RECIPES.split(", "), 1):
            shares = list(map(int, recipe.split()))
            parts = [(share / 100, *values) for share, values in zip(shares, MONOMERS.values(), strict=True)]
            tg = 1 / sum(share / own for share, own, _ in parts) - 273.15 + scatter.gauss(0, 1.5)
            uptake = sum(share * own for share, _, own in parts) * scatter.gauss(1, 0.05)
            is_tacky = tg < -50
            note = "too tacky to weigh" if is_tacky else "repeat of L-04" if number == 24 else None
            cells = [f"L-{number:02}", *shares, round(tg, 1), "n.d." if is_tacky else round(uptake, 1), note]
            sheet.write_row(2 + number, 0, cells)


if __name__ == "__main__":
    main()
