from dataclasses import replace

from device.records.recordings.recording import Recording
from device.sim.players import play, usual_setup
from tests.live import play_live
from tests.sim.recorded import record_simulated


def test_play_referees_a_video_in_real_time_through_to_the_logged_result(slapref, tmp_path):
    script = play(replace(usual_setup(3), cards=6), 6)
    assert any(line.get("outcome") == "win" for line in script.record)
    folder = record_simulated(script, 6, tmp_path / "game")
    play_live(Recording(folder, 6), "slapref", script.setup.rules, patient=True)

    (game,) = slapref("history", "--json").lines
    assert (game["source"], game["winners"]) == ("play", script.record[-1]["winners"])
    *rulings, replayed = slapref("replay", 1, "--json").lines
    assert script.disagreement(rulings) is None
    assert replayed["match"]
