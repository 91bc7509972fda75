from pathlib import Path


def test_a_cluster_with_no_shared_disk_gives_the_local_metrics_though_a_worker_dies(
    study, all_files, tmp_path, namespaces
):
    clone = study.clone(tmp_path)
    # The nodes have another copy installed, so this shows that the study's own is what runs.
    clone.edit("absa/records.py", "\nSpan: TypeAlias", "\nCOPY = 2\nSpan: TypeAlias")
    script = Path(__file__).with_name("two_nodes.py")
    log = clone.run(*namespaces, "python", script, all_files)
    assert "killed a worker" in log
    assert "nodes that ran jobs: 2" in log
    assert "done on the cluster" in log
    assert ": done in" not in log
    assert clone.metrics() == study.metrics()
