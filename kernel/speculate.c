// SPDX-License-Identifier: GPL-2.0
/* Pools of buffers, and keeping records in them. */
#include <linux/bitmap.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "speculate.h"

/* Whether or not one is free, this reads at most one bit for each. */
static __always_inline struct marker_buffer *take_buffer(const struct marker_pool *pool)
{
	struct marker_buffer *first = this_cpu_read(pool->cpus->buffers);
	unsigned long *word = this_cpu_read(pool->cpus->taken), taken;
	int left = pool->nr_buffers;

	do {
		while (~(taken = READ_ONCE(*word))) {
			struct marker_buffer *buffer = first + ffz(taken);

			/* Pairs with clear_bit_unlock() in marker_discard(). */
			if (!test_and_set_bit_lock(buffer->bit, word)) {
				WRITE_ONCE(buffer->used, 0);
				return buffer;
			}
		}
		first += BITS_PER_LONG;
		word++;
		left -= BITS_PER_LONG;
	} while (left > 0);
	return NULL;
}

/**
 * marker_speculate - add a start or a step to an interval's history
 * @hook: as given to the callback
 * @interval: likewise
 * @speculation: the interval's
 * @args: as given to the callback
 * @ns: likewise; 0 for a start
 * @pool: where to find a buffer
 *
 * A history has its start even if this is not called for it, but with text and
 * bytes cut to fit &struct marker_interval.
 */
notrace void marker_speculate(const struct marker_hook *hook, const struct marker_interval *interval,
			      struct marker_speculation *speculation, const u64 *args, u64 ns,
			      struct marker_pool *pool)
{
	const struct marker_point *point = hook->point;
	size_t words = point->format.nr_args;
	struct marker_buffer *buffer = speculation->buffer;
	struct history_record *record;
	size_t used;

	if (unlikely(point->format.copied))
		words = DIV_ROUND_UP(marker_args_size(&point->format, args), sizeof(u64));
	if (speculation->id != interval->id) {
		if (point->kind == MARKER_START && words <= ARRAY_SIZE(interval->args))
			return;
		if (unlikely(buffer || speculation->lost))
			marker_discard(speculation);
		buffer = NULL;
		/* Pairs with the acquire in marker_history_show(). */
		smp_store_release(&speculation->id, interval->id);
	}
	if (!buffer) {
		buffer = take_buffer(pool);
		if (unlikely(!buffer)) {
			this_cpu_inc(pool->cpus->counts.no_buffer);
			goto lost;
		}
		/* Pairs with the acquire in marker_history_show(). */
		smp_store_release(&speculation->buffer, buffer);
	}
	record = (void *)buffer->records + buffer->used;
	used = buffer->used + struct_size(record, args, words);
	if (unlikely(used > MARKER_BUFFER_SIZE)) {
		this_cpu_inc(pool->cpus->counts.buffer_full);
		goto lost;
	}
	record->point = point;
	record->ns = ns;
	while (words--)
		record->args[words] = args[words];
	/* Pairs with the acquire in marker_history_show(). */
	smp_store_release(&buffer->used, used);
	return;
lost:
	WRITE_ONCE(speculation->lost, speculation->lost + 1);
}
EXPORT_SYMBOL_GPL(marker_speculate);

static bool alloc_buffers(struct pool_cpu *mine, unsigned int nr, int node)
{
	unsigned int i;

	mine->buffers = vzalloc_node(array_size(nr, sizeof(*mine->buffers)), node);
	/* Whole cache lines, so that no other CPU's bits share one. */
	mine->taken = kzalloc_node(L1_CACHE_ALIGN(BITS_TO_LONGS(nr) * sizeof(long)), GFP_KERNEL, node);
	mine->texts = vzalloc_node(MARKER_NESTING_MAX * sizeof(*mine->texts), node);
	if (!mine->buffers || !mine->taken || !mine->texts)
		return false;
	for (i = 0; i < nr; i++) {
		mine->buffers[i].taken = &mine->taken[BIT_WORD(i)];
		mine->buffers[i].bit = i % BITS_PER_LONG;
	}
	bitmap_set(mine->taken, nr, ALIGN(nr, BITS_PER_LONG) - nr);
	return true;
}

/**
 * marker_pool_create - allocate buffers for histories
 * @buffers: how many for each CPU, from 1 to MARKER_BUFFERS_MAX
 * @tag: put into the pool's trace events, for a reader to filter on
 *
 * Return: the pool, or NULL without memory or with @buffers out of range.
 */
struct marker_pool *marker_pool_create(unsigned int buffers, u32 tag)
{
	struct marker_pool *pool;
	unsigned int cpu;

	if (!buffers || buffers > MARKER_BUFFERS_MAX)
		return NULL;
	pool = kzalloc(sizeof(*pool), GFP_KERNEL);
	if (!pool)
		return NULL;
	pool->nr_buffers = buffers;
	pool->tag = tag;
	pool->cpus = alloc_percpu(struct pool_cpu);
	if (!pool->cpus) {
		kfree(pool);
		return NULL;
	}
	for_each_possible_cpu(cpu) {
		if (!alloc_buffers(per_cpu_ptr(pool->cpus, cpu), buffers, cpu_to_node(cpu))) {
			marker_pool_destroy(pool);
			return NULL;
		}
	}
	return pool;
}
EXPORT_SYMBOL_GPL(marker_pool_create);

/**
 * marker_pool_destroy - free a pool, once its probes are unregistered
 * @pool: the pool, or NULL
 */
void marker_pool_destroy(struct marker_pool *pool)
{
	unsigned int cpu;

	if (!pool)
		return;
	for_each_possible_cpu(cpu) {
		vfree(per_cpu_ptr(pool->cpus, cpu)->buffers);
		kfree(per_cpu_ptr(pool->cpus, cpu)->taken);
		vfree(per_cpu_ptr(pool->cpus, cpu)->texts);
	}
	free_percpu(pool->cpus);
	kfree(pool);
}
EXPORT_SYMBOL_GPL(marker_pool_destroy);

/**
 * marker_pool_sum - add up a pool's counters
 * @pool: the pool
 * @counts: where to
 */
void marker_pool_sum(const struct marker_pool *pool, struct marker_pool_counts *counts)
{
	counts->committed = marker_sum_cpus(pool->cpus->counts.committed);
	counts->no_buffer = marker_sum_cpus(pool->cpus->counts.no_buffer);
	counts->buffer_full = marker_sum_cpus(pool->cpus->counts.buffer_full);
}
EXPORT_SYMBOL_GPL(marker_pool_sum);
