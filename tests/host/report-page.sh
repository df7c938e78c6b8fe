# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The page of kmark report --html, in headless Chromium.

# browse RECORDING: leaves in "seen" what report-page.js found.
browse() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --user-data-dir="$PWD/profile" --window-size="1280,800")

	command -v chromium >/dev/null || "$TOP/scripts/need" browser
	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	"$TOP/build/bin/kmark" report --html "$1" -o page.html
	echo "<script>$(<"$TOP/tests/host/report-page.js")</script>" >>page.html
	chromium "${flags[@]}" --dump-dom "file://$PWD/page.html" >dom
	sed -n 's|.*<pre id="seen">\([^<]*\)</pre>.*|\1|p' dom | base64 -d >seen
}

test_the_page_is_drawn_inert_and_alive() {
	cp "$TOP/tests/data/report.dat" '<img src=x><!--.dat'
	browse '<img src=x><!--.dat'
	assert_json seen seen '.title | startswith("<img src=x><!--.dat")'
	assert_json seen seen '.foreignElements == 0 and .requests == 0 and (.scrollsSideways | not)'
	assert_json seen seen '.intervals.rp_inner | .inCells == 40 and .inBars == 40 and (.slowest | length) == 5'
	assert_json seen seen '.intervals.rp_outer.slowest | all(test("^round [0-9]+ -> ret -1$"))'
	assert_json seen seen '(.overview | index("rp_hit")) and (.frames | index("load;<b>")) and (.notes | length) == 3'
	assert_json seen seen '.narrowAtFirst and .zoomed and .found == ["rp_hit"]'
}

test_the_page_shows_lost_events() {
	browse "$TOP/tests/data/report-lost.dat"
	assert_json seen seen '(.notes[0] | test("events were lost")) and (.overview | last) == "lost events"'
}
