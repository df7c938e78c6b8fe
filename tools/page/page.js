// SPDX-License-Identifier: GPL-2.0
// The page's frame, and what its sections share. Text enters only through text nodes.
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');

function fill(node, attributes, children) {
	for (const [name, value] of Object.entries(attributes))
		node.setAttribute(name, value);
	node.append(...children);
	return node;
}

function html(tag, attributes = {}, ...children) {
	return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
	return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function section(id, title, hint, ...children) {
	return main.appendChild(html('section', { id },
		html('header', {}, html('h2', {}, title), html('p', {}, hint)), ...children));
}

function formatCount(count) {
	return count.toLocaleString('en-US');
}

function counted(count, noun) {
	return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function formatTime(ns, digits = 3) {
	const rounded = Number(ns.toPrecision(digits));
	const [size, unit] = [[1e9, 's'], [1e6, 'ms'], [1e3, '\u00b5s']].find(([size]) => rounded >= size) ?? [1, 'ns'];

	return `${Number((rounded / size).toPrecision(digits))} ${unit}`;
}

const tip = document.body.appendChild(html('div', { id: 'tip', hidden: '' }));

// lines() gives the tip's heading, then the rest.
function addTip(node, lines) {
	node.addEventListener('pointermove', event => {
		const [heading, ...rest] = lines();

		tip.replaceChildren(html('b', {}, heading), ...rest.map(line => html('div', {}, line)));
		tip.hidden = false;
		tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
		tip.style.top = `${event.clientY + (event.clientY > innerHeight / 2 ? -tip.offsetHeight - 10 : 18)}px`;
	});
	for (const type of ['pointerleave', 'click'])
		node.addEventListener(type, () => { tip.hidden = true; });
	return node;
}

document.title = `${data.title} \u2013 kmark`;
main.append(html('h1', {}, html('span', {}, 'kmark'), data.title),
	    ...data.notes.map(note => html('p', { class: 'note' }, note)));
