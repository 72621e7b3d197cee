package workflow

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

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
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&p); err != nil {
		return nil, fault.New("invalid-plan", "the Plan cannot be read: %w", err).WithHint(upgradeHint)
	}
	if len(p.Steps) == 0 || len(bytes.TrimSpace(encoded[decoder.InputOffset():])) > 0 {
		return nil, fault.New("invalid-plan", "the Plan is not one JSON object with steps").WithHint(upgradeHint)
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
