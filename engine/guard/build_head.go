package guard

import "git-tenon/engine/text"

func buildHeadUnchanged() Type {
	return Type{
		Name:     "build-head-unchanged",
		Doc:      "the Change's own work is as freeze-build-sha found it, apart from later steps' required outputs and its OpenSpec folder",
		Optional: []string{"field"},
		check:    checkBuildHead,
	}
}

func checkBuildHead(_ Spec, at Situation) (*Blocker, error) {
	if at.FailsVerification {
		return nil, nil
	}
	changed, frozen, err := at.Thawed()
	switch {
	case err != nil:
		return nil, err
	case !frozen:
		return block("no build is frozen: build_sha is not set").
			WithHint("go back and leave the build step by its edge with freeze-build-sha; see %s", at.Command("status")), nil
	case len(changed) > 0:
		return block("the work has changed since the build was frozen: %s", text.Paths(changed)).
			WithHint("undo those changes, or send the Change back to be built again; see %s", at.Command("status")), nil
	}
	return nil, nil
}
