// SPDX-License-Identifier: GPL-2.0
/* kmark trace: a line for each event and each finished interval, as they happen. */
#include <errno.h>

#include "report/report.h"
#include "trace/tracing.h"
#include "util/jsonl.h"
#include "util/output.h"

struct trace_job {
	struct tracing tracing;
	struct output output;
	struct decoder *decoder;
	u64 nr_events;
	bool reader_left;
};

static void print_event(struct tep_event *format, struct tep_record *record, void *context)
{
	struct trace_job *job = context;
	struct instance *instance = job->tracing.instance;
	struct event event;
	FILE *out;

	job->nr_events++;
	if (job->reader_left)
		return;
	if (!job->decoder)
		job->decoder = decoder_new(instance->tep);
	if (!event_decode(&event, job->decoder, record))
		die("a record of %s:%s does not fit its format", format->system, format->name);
	event.place.comm = instance_comm(instance, event.place.pid);
	out = output_begin(&job->output);
	if (job->tracing.options.json)
		report_print_json(&event, out);
	else
		report_print_text(&event, out);
	job->reader_left = ferror(out) && errno == EPIPE;
}

/* As in "kmark trace | head", a reader that has had enough is no error. */
static void flush(struct trace_job *job)
{
	if (!job->output.file)
		return;
	job->reader_left |= fflush(job->output.file) && errno == EPIPE;
	if (job->reader_left)
		job->tracing.run.stop = true;
	else
		output_end(&job->output);
}

static void print_events(void *context)
{
	struct trace_job *job = context;

	instance_read(job->tracing.instance, print_event, job);
	flush(job);
}

static int run_trace(const struct command *command, int argc, char **argv)
{
	struct trace_job job = {};

	tracing_parse(&job.tracing, command, argc, argv);
	output_open(&job.output, job.tracing.options.output, OUTPUT_STREAM);
	tracing_run(&job.tracing, print_events, &job);
	tracing_stop(&job.tracing);
	print_events(&job);
	if (job.tracing.options.json && job.tracing.names.count && !job.reader_left) {
		jsonl_print(tracing_totals(&job.tracing, job.nr_events), output_begin(&job.output));
		flush(&job);
	}
	if (!job.reader_left)
		output_close(&job.output);
	if (job.decoder)
		decoder_free(job.decoder);
	return tracing_finish(&job.tracing, job.nr_events);
}

const struct command cmd_trace = {
	.name = "trace",
	.operands = "GLOB",
	.summary = "print each event and each finished interval as it happens",
	.examples = "  kmark trace 'ds_*' -- insmod ds_sample.ko\n"
		    "  kmark trace ds_read --where 'duration_ns > 1000000 || ret < 0'\n"
		    "  kmark trace ds_read --steps -e sched:sched_switch --duration 1s\n",
	.takes = NEEDS_GLOB | TAKES_OUTPUT | TAKES_RUN,
	.run = run_trace,
};
