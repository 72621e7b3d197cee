package workflow

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	jsonv2 "github.com/go-json-experiment/json"

	"git-tenon/engine/fault"
)

const upgradeHint = "upgrade git-tenon if a newer version wrote it; otherwise run git tenon fsck"

// Encode gives the Plan's canonical JSON. Fingerprints are taken over these
// bytes, so they must stay the same in every release.
func (p *Plan) Encode() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(p); err != nil {
		panic(err) // only a bound that is not a finite number fails, and no parser gives one
	}
	return out.Bytes()
}

// DecodePlan reads what [Plan.Encode] wrote. It refuses a key that it does not
// know, which could be a condition, and leaves the rest to [Plan.Validate].
func DecodePlan(encoded []byte) (*Plan, error) {
	var p Plan
	if err := jsonv2.Unmarshal(encoded, &p, jsonv2.RejectUnknownMembers(true)); err != nil {
		return nil, fault.New("invalid-plan", "the Plan cannot be read: %w", err).WithHint(upgradeHint)
	}
	if len(p.Steps) == 0 {
		return nil, fault.New("invalid-plan", "the Plan has no steps").WithHint(upgradeHint)
	}
	return &p, nil
}

// Fingerprint identifies an encoded Plan.
func Fingerprint(encoded []byte) string {
	sum := sha256.Sum256(encoded)
	return "v1:" + hex.EncodeToString(sum[:])
}

// Fingerprint identifies the Plan.
func (p *Plan) Fingerprint() string { return Fingerprint(p.Encode()) }
