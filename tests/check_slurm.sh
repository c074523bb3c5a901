#!/usr/bin/env bash
# Run a command beside a one-node Slurm on loopback, which lives in a scratch folder until it ends.
# Needs Slurm's and MUNGE's programs (Debian: slurmctld slurmd slurm-client munge), and root.
set -euo pipefail
PATH=$PATH:/usr/sbin
for program in munged mungekey slurmctld slurmd sbatch; do
    command -v $program > /dev/null || { echo "Install $program first." >&2; exit 1; }
done
scratch=$(mktemp -d)
chmod 755 "$scratch"
export SLURM_CONF=$scratch/slurm.conf LITMINE_TEST_SLURM=1
stop() {
    scancel --me 2> /dev/null || true
    kill $(jobs -p) 2> /dev/null || true
    wait
    rm -rf "$scratch"
}
trap stop EXIT

cat > "$SLURM_CONF" << END
ClusterName=litmine
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=43200
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=32000 Gres=gpu:2
PartitionName=main Nodes=localhost Default=YES
END
# Stand-in cards, so that the rules which ask for one are scheduled. They then run on the CPU.
printf 'Name=gpu File=%s\n' /dev/zero /dev/full > "$scratch/gres.conf"

mkdir "$scratch/state" "$scratch/spool" "$scratch/bin"
# Snakemake clears SLURM_CONF inside a job, before it calls srun.
printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v srun)" > "$scratch/bin/srun"
chmod +x "$scratch/bin/srun"
PATH=$scratch/bin:$PATH

mungekey --create --keyfile "$scratch/munge.key"
munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
    --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed" 2> "$scratch/munged.log" &
until [ -S "$scratch/munge.socket" ]; do kill -0 $! && sleep 0.2 || exit 1; done
slurmctld -D > "$scratch/slurmctld.log" 2>&1 &
slurmd -D -N localhost > "$scratch/slurmd.log" 2>&1 &
for _ in {1..30}; do
    [ "$(sinfo --noheader --format %t 2> /dev/null)" = idle ] && { "$@"; exit; }
    sleep 1
done
tail "$scratch"/*.log >&2
echo "Slurm did not start." >&2
exit 1
