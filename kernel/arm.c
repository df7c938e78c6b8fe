// SPDX-License-Identifier: GPL-2.0
/* Make a marker's sites reflect its links and hooks. */
#include "core.h"
#include "interval.h"

static void arm_site(struct marker_source *source, marker_fire_t fire, struct marker_hook *solo)
{
	struct marker_site *site = source->site;
	struct static_key *key = (struct static_key *)&site->tp.key;

	/* Never cleared: a solo handler that is already running still reads it. */
	if (solo)
		WRITE_ONCE(site->hook, solo);
	/* Pairs with the acquire in __marker_fire(). */
	smp_store_release(&site->fire, fire ?: source->idle);

	if (fire && !static_key_enabled(key))
		static_key_enable(key);
	else if (!fire && static_key_enabled(key))
		static_key_disable(key);
}

/* All sites of a name are on or off together, since an end may rely on its start for a cookie. */
static void arm(struct marker *marker, bool allow_solo)
{
	bool armed = false, measured = false;
	struct marker_source *source;
	struct marker_point *point;
	struct marker_link *link;

	lockdep_assert_held(&marker_mutex);
	list_for_each_entry(link, &marker->links, marker_node) {
		armed |= link->active;
		measured |= link->active && link->pairs;
	}
	/* The table exists by now. Pairs with the acquire in marker_fire(). */
	smp_store_release(&marker->measured, measured);

	marker_for_each_live_point(point, marker) {
		struct marker_hook *solo = NULL;
		marker_fire_t fire = allow_solo ? marker_solo_handler(point, &solo) : NULL;

		list_for_each_entry(source, &point->sources, node)
			arm_site(source, armed ? fire ?: marker_fire : NULL, solo);
	}
}

/*
 * Call this before a link's first hook is added, so that no start is measured
 * while its end is off, and after hooks were added.
 */
void marker_arm(struct marker *marker)
{
	arm(marker, true);
}

/*
 * Call this before and after hooks are removed, and marker_arm() a grace period
 * later, so that a handler chosen for one hook never finds another in the site.
 */
void marker_arm_without_solo(struct marker *marker)
{
	arm(marker, false);
}
