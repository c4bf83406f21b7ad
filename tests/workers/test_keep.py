"""`--keep` leaves the folder of each stage that ran."""

from montbench.workers.runtime.workspace import StageError
from support import quick
from support.command import montbench


def test_each_stage_leaves_its_files_and_commands_also_when_it_fails(sqlite_site, tmp_path):
    def behave(workspace, lease):
        if lease.order.stage == "place":
            quick.sleep(workspace, 0)
            raise StageError("tool", "It broke.")

    sqlite_site.worker(behave, keep_in=tmp_path / "kept")

    job = sqlite_site.run()

    folders = {path.name.split("-")[1]: path for path in (tmp_path / "kept").iterdir()}
    assert (job.status, set(folders)) == ("failed", {"simulate", "synthesise", "resimulate", "place"})
    assert (folders["simulate"] / "mb_core.v").is_file()
    assert (folders["place"] / "sleep.log").read_text() == "working\n"
    assert (folders["place"] / "commands.txt").read_text().startswith("sh -c")
    assert any(str(folders["place"]) in chunk.text for chunk in sqlite_site.client.logs(job.id))


def test_the_command_keeps_them_under_its_home(tmp_path):
    (tmp_path / "job.yaml").write_text("{algorithm: r2mm, n_bits: 16, toolchain: yosys}")

    done = montbench("run", tmp_path / "job.yaml", "--keep", home=tmp_path / "home")

    assert str(tmp_path / "home/kept") in done.stderr
    assert len(list(tmp_path.glob("home/kept/*-synthesise-*/synthesis.ys"))) == 1
    refused = montbench("run", "quickstart", "--keep", "--server", "http://127.0.0.1:9", home=tmp_path, status=2)
    assert "montbench worker" in refused.stderr
