// SPDX-License-Identifier: GPL-2.0
// Runs after the page's own script: uses the page, and leaves what it saw in #seen.
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const frame = name => all('.frame').find(node => node.textContent === name);
const width = node => Math.round(node.getBoundingClientRect().width);

function hover(node) {
	node.dispatchEvent(new PointerEvent('pointermove'));
	return parseInt(document.querySelector('#tip b').textContent.replaceAll(',', ''));
}

function enter(selector, value, type) {
	Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event(type));
}

const seen = {
	name: 'seen',
	title: document.title,
	notes: texts('.note'),
	overview: texts('#overview td:first-child'),
	intervals: Object.fromEntries(all('section[id^=interval]').map(({ id }) => [texts(`#${id} h2`), {
		inCells: all(`#${id} .cell`).map(hover).reduce((a, b) => a + b),
		inBars: all(`#${id} .bar`).map(hover).reduce((a, b) => a + b),
		slowest: texts(`#${id} td:last-child`),
	}])),
	foreignElements: all('img, main script, main b').length,
	requests: performance.getEntriesByType('resource').length,
	scrollsSideways: document.documentElement.scrollWidth > innerWidth,
	frames: texts('.frame'),
};

if (frame('rp_inner')) {
	seen.narrowAtFirst = width(frame('rp_inner')) < width(frame('all'));
	frame('rp_inner').click();
	seen.zoomed = width(frame('rp_inner')) === width(frame('all'));
	enter('select', 'count', 'change');
	enter('input', 'rp_hit', 'input');
	seen.found = texts('.frame:not(.faded)');
}
document.body.append(html('pre', { id: 'seen' }, btoa(unescape(encodeURIComponent(JSON.stringify(seen))))));
