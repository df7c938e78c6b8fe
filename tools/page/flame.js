// SPDX-License-Identifier: GPL-2.0
// The flame graph. data.flame.nodes has a row for each frame, before those of its callees.

function flameTree(rows) {
	const path = [{ name: 'all', kind: 'all', self: { count: 0, ns: 0 }, total: { count: 0, ns: 0 }, callees: [] }];

	for (const [depth, name, kind, count, ns] of rows) {
		const node = { name, kind, self: { count, ns }, total: { count: 0, ns: 0 }, callees: [], caller: path[depth - 1] };

		node.caller.callees.push(node);
		path.length = depth;
		path.push(node);
		for (const { total } of path) {
			total.count += count;
			total.ns += ns;
		}
	}
	return path[0];
}

function drawFlame({ nodes, by_time }) {
	const ROW_HEIGHT = 22, NARROWEST = 0.0005;
	const root = flameTree(nodes);
	const graph = html('div', { class: 'flame' });
	const search = html('input', { type: 'search', placeholder: 'Find a frame', 'aria-label': 'Find a frame' });
	const found = html('output');
	const weights = html('select', { 'aria-label': 'Weight' },
		html('option', { value: 'ns' }, 'by time'), html('option', { value: 'count' }, 'by count'));
	const kinds = [...new Set(nodes.map(row => row[2]))];
	let focus = root;

	const weight = node => node.total[weights.value];
	const share = amount => `${(100 * amount / weight(root)).toFixed(1)}%`;
	const matches = node => node.caller && node.name.toLowerCase().includes(search.value.toLowerCase());
	const matching = node => matches(node) ? weight(node) : node.callees.reduce((sum, callee) => sum + matching(callee), 0);
	const figures = ({ count, ns }) => counted(count, 'hit') + (ns ? `, ${formatTime(ns)}` : '');

	function addFrame(node, depth, left, width) {
		const frame = html('button', { class: `frame ${node.kind}` }, html('span', {}, node.name));

		frame.classList.toggle('faded', search.value !== '' && !matches(node));
		Object.assign(frame.style, { bottom: `${depth * ROW_HEIGHT}px`, left: `${100 * left}%`, width: `${100 * width}%` });
		frame.addEventListener('click', () => { focus = node; draw(); });
		graph.append(addTip(frame, () => [node.name, `${share(weight(node))} of all: ${figures(node.total)}`,
						  `itself: ${figures(node.self)}`]));
	}

	// Returns the number of rows.
	function addTree(node, depth, left) {
		const width = weight(node) / weight(focus);
		let rows = depth + 1;

		if (!(width >= NARROWEST))
			return depth;
		addFrame(node, depth, left, width);
		for (const callee of node.callees) {
			rows = Math.max(rows, addTree(callee, depth + 1, left));
			left += weight(callee) / weight(focus);
		}
		return rows;
	}

	function draw() {
		const callers = [];

		for (let node = focus.caller; node; node = node.caller)
			callers.unshift(node);
		graph.replaceChildren();
		callers.forEach((node, depth) => addFrame(node, depth, 0, 1));
		graph.style.height = `${addTree(focus, callers.length, 0) * ROW_HEIGHT}px`;
		found.textContent = search.value ? `${share(matching(root))} match` : '';
	}

	if (!root.total.count && !root.total.ns) {
		section('stacks', 'Stacks', 'There are none.');
		return;
	}
	weights.value = by_time && root.total.ns ? 'ns' : 'count';
	weights.hidden = !root.total.ns;
	weights.addEventListener('change', () => { focus = root; draw(); });
	search.addEventListener('input', draw);
	section('stacks', 'Stacks', 'Callers are below. Click a frame to zoom in, or one below it to zoom out.',
		html('div', { class: 'controls' }, ...kinds.map(kind => html('span', { class: `key ${kind}` }, kind)),
		     found, search, weights), graph);
	draw();
}

if (data.flame)
	drawFlame(data.flame);
