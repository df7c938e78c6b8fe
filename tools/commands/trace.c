// SPDX-License-Identifier: GPL-2.0
/* kmark trace: a line for each event and each finished interval, as they happen. */
#include "report/report.h"
#include "trace/tracing.h"
#include "util/jsonl.h"
#include "util/output.h"

struct trace_job {
	struct tracing tracing;
	struct output output;
	struct decoder *decoder;
	u64 nr_events;
};

static void print_event(struct tep_event *format, struct tep_record *record, void *context)
{
	struct trace_job *job = context;
	struct instance *instance = job->tracing.instance;
	struct event event;
	FILE *out;

	job->nr_events++;
	if (job->output.reader_left)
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
	job->tracing.run.stop |= output_reader_left(&job->output);
}

static void print_events(void *context)
{
	struct trace_job *job = context;

	instance_read(job->tracing.instance, print_event, job);
	if (job->output.file)
		output_end(&job->output);
	job->tracing.run.stop |= job->output.reader_left;
}

static int run_trace(const struct command *command, int argc, char **argv)
{
	struct trace_job job = {};

	tracing_parse(&job.tracing, command, argc, argv);
	output_open(&job.output, job.tracing.options.output, OUTPUT_LIVE);
	tracing_run(&job.tracing, print_events, &job);
	tracing_stop(&job.tracing);
	print_events(&job);
	if (job.tracing.options.json && job.tracing.names.count) {
		jsonl_print(tracing_totals(&job.tracing, job.nr_events), output_begin(&job.output));
		output_end(&job.output);
	}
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
