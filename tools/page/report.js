// SPDX-License-Identifier: GPL-2.0
// A recording: an overview, and for each interval a heat map, a histogram and the slowest.

const PLOT = { left: 58, top: 6, height: 132, below: 22 };

// columns: [heading, class, the cell's contents for a row]
function table(columns, rows) {
	return html('div', { class: 'scrolls' }, html('table', {},
		html('thead', {}, html('tr', {}, ...columns.map(([heading, style]) => html('th', { class: style }, heading)))),
		html('tbody', {}, ...rows.map(row =>
			html('tr', {}, ...columns.map(([, style, cell]) => html('td', { class: style }, cell(row))))))));
}

function sum(counts) {
	return counts.reduce((total, count) => total + count, 0);
}

function sparkline(counts, columns, style) {
	const peak = Math.max(...counts);
	const path = counts.map((count, x) => count ? `M${x} 16h1v${-Math.max(1, 16 * count / peak)}h-1z` : '');

	return svg('svg', { class: `spark ${style}`, viewBox: `0 0 ${columns} 16`, preserveAspectRatio: 'none' },
		   svg('path', { d: path.join('') }));
}

function drawOverview(recording, columns) {
	const lost = `${recording.lost_more ? 'more than ' : ''}${formatCount(recording.lost)} lost`;
	const losses = { name: 'lost events', type: 'lost', count: recording.lost, columns: recording.losses };
	const time = key => row => key in row ? formatTime(row[key]) : '';

	section('overview', 'Overview', `${counted(recording.events, 'event')} in ${formatTime(recording.elapsed_ns)}, ${lost}`, table([
		['name', 'code', row => row.heat ? html('a', { href: `#interval-${recording.rows.indexOf(row)}` }, row.name) : row.name],
		['kind', 'dim', row => row.type],
		['count', 'number', row => formatCount(row.count)],
		...['min', 'p50', 'p99', 'max'].map(key => [key, 'number', time(`${key}_ns`)]),
		['total', 'number', time('sum_ns')],
		['over time', 'wide', row => sparkline(row.columns, columns, row.type)],
	], recording.lost || recording.lost_more ? [...recording.rows, losses] : recording.rows));
}

// Both plots have the duration going up, so that they share one axis.
function rowTop(heat, index) {
	return PLOT.top + PLOT.height * (1 - (index + 1) / heat.length);
}

function durationAxis(heat) {
	const within = factors => Array.from({ length: 20 }, (_, power) => factors.map(factor => factor * 10 ** power)).flat()
		.filter(ns => ns >= heat[0].from_ns && ns < heat.at(-1).to_ns);
	const ticks = [[1, 1.5, 2, 3, 4, 5, 7], [1, 2, 5], [1]].map(within).find(list => list.length <= 8) ??
		within([1]).filter((_, index) => index % 3 === 0);

	return ticks.map(ns => {
		const index = heat.findIndex(row => ns < row.to_ns), row = heat[index];
		const y = rowTop(heat, index - 1 + (ns - row.from_ns) / (row.to_ns - row.from_ns));

		return svg('g', {}, svg('path', { class: 'tick', d: `M${PLOT.left - 4} ${y}h4` }),
			   svg('text', { x: PLOT.left - 7, y: y + 4, class: 'end' }, formatTime(ns)));
	});
}

function timeAxis(span, width) {
	const power = 10 ** Math.max(0, Math.floor(Math.log10(span / 8)));
	const step = power * [1, 2, 5, 10].find(factor => span / (power * factor) <= 8);
	const labels = [];

	for (let ns = 0; ns <= span * 0.98; ns += step)
		labels.push(svg('text', { x: PLOT.left + width * ns / span, y: PLOT.top + PLOT.height + 16, class: 'middle' },
				ns ? formatTime(ns) : '0'));
	return labels;
}

function range(row) {
	return `${formatTime(row.from_ns)} to ${formatTime(row.to_ns)}`;
}

function heatMap(heat, { column_ns, losses }, columns, width) {
	const peak = Math.max(...heat.flatMap(row => row.columns));
	const cellWidth = width / columns;
	const left = column => PLOT.left + column * cellWidth;
	const when = column => `${formatTime(column * column_ns, 4)} into the recording`;
	const cells = heat.flatMap((row, index) => row.columns.flatMap((count, column) => {
		// By the logarithm, so that a lone slow one still shows.
		const strength = Math.log(1 + count) / Math.log(1 + peak);

		return count ? [addTip(svg('rect', {
			class: 'cell', x: left(column), y: rowTop(heat, index), width: cellWidth, height: PLOT.height / heat.length,
			'fill-opacity': 0.22 + 0.78 * strength ** 2,
		}), () => [counted(count, 'interval'), range(row), `ended ${when(column)}`])] : [];
	}));
	const gaps = losses.flatMap((count, column) => count ? [addTip(svg('rect', {
		class: 'lost', x: left(column), y: 0, width: cellWidth, height: PLOT.top - 2,
	}), () => ['Events were lost', when(column)])] : []);

	return [svg('rect', { class: 'plot', x: PLOT.left, y: PLOT.top, width, height: PLOT.height }),
		...cells, ...gaps, ...durationAxis(heat), ...timeAxis(columns * column_ns, width)];
}

function histogram(heat, left, width) {
	const counts = heat.map(row => sum(row.columns));
	const peak = Math.max(...counts), total = sum(counts), baseline = PLOT.top + PLOT.height + 16;
	const bars = heat.flatMap((row, index) => counts[index] ? [addTip(svg('rect', {
		class: 'bar', x: left, y: rowTop(heat, index), height: 0.88 * PLOT.height / heat.length,
		width: Math.max(2, width * counts[index] / peak),
	}), () => [`${counted(counts[index], 'interval')}, ${(100 * counts[index] / total).toFixed(1)}%`, range(row)])] : []);

	return [svg('rect', { class: 'plot', x: left, y: PLOT.top, width, height: PLOT.height }), ...bars,
		svg('text', { x: left, y: baseline }, '0'),
		svg('text', { x: left + width, y: baseline, class: 'end' }, counted(peak, 'interval'))];
}

function drawInterval(row, index, recording, columns) {
	const WIDTH = 1150, HISTOGRAM = 260, GAP = 18;

	section(`interval-${index}`, row.name,
		`${counted(row.count, 'interval')}; median ${formatTime(row.p50_ns)}, 99% within ${formatTime(row.p99_ns)}`,
		svg('svg', { class: 'chart', viewBox: `0 0 ${WIDTH} ${PLOT.top + PLOT.height + PLOT.below}`, role: 'img',
			     'aria-label': 'Durations over time, and their histogram' },
		    ...heatMap(row.heat, recording, columns, WIDTH - PLOT.left - GAP - HISTOGRAM),
		    ...histogram(row.heat, WIDTH - HISTOGRAM, HISTOGRAM)),
		table([
			['slowest', 'number', slow => formatTime(slow.duration_ns)],
			['started', 'number dim', slow => slow.started],
			['task', 'code', slow => `${slow.comm}-${slow.pid}`],
			['arguments', 'code wide', slow => slow.text],
		], row.slowest));
}

function drawRecording(recording) {
	const columns = Math.floor(recording.elapsed_ns / recording.column_ns) + 1;

	drawOverview(recording, columns);
	recording.rows.forEach((row, index) => row.heat && drawInterval(row, index, recording, columns));
}

if (data.recording)
	drawRecording(data.recording);
