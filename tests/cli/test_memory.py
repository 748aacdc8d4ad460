from unipoly_store import PolymerStore


def test_running_out_of_memory_is_one_line(cli, empty_store, monkeypatch):
    def exhausted(*arguments):
        raise MemoryError

    monkeypatch.setattr(PolymerStore, "info", exhausted)
    result = cli("info", store=empty_store)
    assert (result.exit_code, result.stderr.startswith("Error: Memory ran out")) == (1, True)
