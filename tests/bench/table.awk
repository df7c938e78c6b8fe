# SPDX-License-Identifier: GPL-2.0
# Lay out the rows of the benchmark, and hold each against its target.

function meets(figure, peer, target,    words) {
	split(target, words, " ")
	if (words[1] == "<=")
		return figure <= words[2] + 0
	if (words[1] == "within")
		return figure <= peer * words[2]
	return figure * words[1] <= peer
}

function shown(figure) {
	return figure == "" ? "" : sprintf(unit == "ns" && figure ~ /\./ ? "%.1f" : "%.0f", figure)
}

BEGIN {
	FS = "\t"
	layout = "  %-42s %6s  %-24s %6s %6s  %-10s %s\n"
	printf layout, "", unit, "beside", unit, "ratio", "target", ""
}

NF == 1 { print }

NF > 1 {
	verdict = $5 == "" ? "" : meets(shown($2) + 0, shown($4) + 0, $5) ? "met" : "MISSED"
	verdicts[verdict]++
	ratio = $2 > 0 && $4 > 0 ? sprintf("%.2f", $5 ~ /^within/ ? $2 / $4 : $4 / $2) : ""
	printf layout, $1, shown($2), $3, shown($4), ratio, $5, verdict
}

{ fflush() }

END { printf "%d targets met, %d missed\n", verdicts["met"], verdicts["MISSED"] }
