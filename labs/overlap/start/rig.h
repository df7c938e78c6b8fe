/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs marked jobs in fixed orders, and judges the times that the probe reports
 * against its own readings of the clock. The check uses its own copy.
 */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/marker_probe.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#define NR_JOBS		2
#define SPIN_LIMIT_NS	(100 * NSEC_PER_MSEC)

static struct marker_probe stopwatch;

/* A job's start, or its end, lies between these. */
struct moment {
	u64 before, after;
};

static struct job {
	struct task_struct *task;
	struct completion started;
	struct moment start, end;
	bool start_seen, end_seen;
	int reports;
	u64 reported_ns;
} jobs[NR_JOBS];

static atomic_t rig_locked;
static bool rig_spun, rig_attached;

static u64 now(void)
{
	return ktime_get_raw_fast_ns();
}

/* The probe calls this when job @id has ended. */
static void report(int id, u64 ns)
{
	if (id >= 0 && id < NR_JOBS) {
		jobs[id].reports++;
		jobs[id].reported_ns = ns;
	}
}

/* A spinlock that gives up, where a real one would hang the machine. */
static inline void rig_lock(void)
{
	u64 limit = now() + SPIN_LIMIT_NS;

	while (atomic_xchg(&rig_locked, 1) && !READ_ONCE(rig_spun))
		if (now() > limit)
			WRITE_ONCE(rig_spun, true);
}

static inline void rig_unlock(void)
{
	atomic_set_release(&rig_locked, 0);
}

/* A job computes until it is told to end, and can be preempted meanwhile. */
static int job_thread(void *data)
{
	struct job *job = data;
	int id = job - jobs;
	long cookie;

	job->start.before = now();
	cookie = trace_mark_start(job_run, "id %d", id);
	job->start.after = now();
	complete(&job->started);
	while (!kthread_should_stop())
		cond_resched();
	job->end.before = now();
	trace_mark_end(job_run, cookie, "id %d", id);
	job->end.after = now();
	return 0;
}

static int job_start(struct job *job, int cpu)
{
	struct task_struct *task = kthread_create(job_thread, job, "job");

	if (IS_ERR(task))
		return PTR_ERR(task);
	job->task = task;
	job->start_seen = rig_attached;
	init_completion(&job->started);
	set_cpus_allowed_ptr(task, cpumask_of(cpu));
	wake_up_process(task);
	wait_for_completion(&job->started);
	msleep(20);
	return 0;
}

static void job_end(struct job *job)
{
	if (!job->task)
		return;
	job->end_seen = rig_attached;
	kthread_stop(job->task);
	job->task = NULL;
}

static int rig_attach(void)
{
	int err = marker_probe_register(&stopwatch);

	rig_attached = !err;
	return err;
}

static void rig_detach(void)
{
	marker_probe_unregister(&stopwatch);
	rig_attached = false;
}

/* In each scene, the jobs that still run at its return then end, job 0 first. */
static int scene_alone(void)
{
	return job_start(&jobs[0], 0);
}

static int scene_smp(void)
{
	return job_start(&jobs[0], 0) ?: job_start(&jobs[1], 1);
}

static int scene_preemption(void)
{
	return job_start(&jobs[0], 0) ?: job_start(&jobs[1], 0);
}

static int scene_migration(void)
{
	return job_start(&jobs[0], 0) ?: set_cpus_allowed_ptr(jobs[0].task, cpumask_of(1));
}

/* The probe misses the end of job 0, and the start of job 1; then job 0 runs again. */
static int scene_detach(void)
{
	int err = job_start(&jobs[0], 0);

	rig_detach();
	job_end(&jobs[0]);
	return err ?: job_start(&jobs[1], 1) ?: rig_attach() ?: job_start(&jobs[0], 0);
}

static const struct scene {
	const char *name;
	int (*play)(void);
} scenes[] = {
	{ "alone", scene_alone },
	{ "smp", scene_smp },
	{ "preemption", scene_preemption },
	{ "migration", scene_migration },
	{ "detach", scene_detach },
};

static bool judge_job(struct seq_file *out, int id)
{
	const struct job *job = &jobs[id];
	u64 least = job->end.before - job->start.after, most = job->end.after - job->start.before;
	int due = job->start_seen && job->end_seen;

	if (job->reports && !due)
		seq_printf(out, "job %d began unseen, yet was reported as %llu us\n",
			   id, job->reported_ns / NSEC_PER_USEC);
	else if (job->reports != due)
		seq_printf(out, "job %d was reported %d times\n", id, job->reports);
	else if (due && job->reported_ns != clamp(job->reported_ns, least - least / 1024,
						  most + most / 1024))
		seq_printf(out, "job %d took %llu us, but was reported as %llu us\n",
			   id, least / NSEC_PER_USEC, job->reported_ns / NSEC_PER_USEC);
	else
		return true;
	return false;
}

static int rig_play(struct seq_file *out, const struct scene *scene)
{
	int id, err;

	memset(jobs, 0, sizeof(jobs));
	rig_unlock();
	rig_spun = false;
	err = rig_attach() ?: scene->play();
	for (id = 0; id < NR_JOBS; id++)
		job_end(&jobs[id]);
	rig_detach();

	seq_printf(out, "%-12s", scene->name);
	if (rig_spun)
		seq_puts(out, "a job spun for 100 ms on the lock\n");
	else if (judge_job(out, 0) && judge_job(out, 1))
		seq_puts(out, "ok\n");
	return err;
}

static int rig_run(struct seq_file *out, void *unused)
{
	static DEFINE_MUTEX(one_run);
	int i, err = 0;

	if (!cpu_online(0) || !cpu_online(1))
		return -ENXIO;
	mutex_lock(&one_run);
	for (i = 0; i < ARRAY_SIZE(scenes) && !err; i++)
		err = rig_play(out, &scenes[i]);
	mutex_unlock(&one_run);
	return err;
}

static int __init rig_init(void)
{
	return proc_create_single("stopwatch", 0400, NULL, rig_run) ? 0 : -ENOMEM;
}
module_init(rig_init);

static void __exit rig_exit(void)
{
	remove_proc_entry("stopwatch", NULL);
}
module_exit(rig_exit);
