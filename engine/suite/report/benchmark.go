package report

import (
	"encoding/json"
	"io"
)

// Samples reads a JSON object of metrics, or one that keeps them under "metrics".
// A metric is a number or a list of numbers; other members are no metrics.
func Samples(r io.Reader) (map[string][]float64, error) {
	samples := map[string][]float64{}
	read := func(s stream, key string) error {
		var raw json.RawMessage
		if err := s.Decode(&raw); err != nil {
			return err
		}
		var nested map[string]json.RawMessage
		if key != "metrics" || json.Unmarshal(raw, &nested) != nil {
			nested = map[string]json.RawMessage{key: raw}
		}
		for name, value := range nested {
			if values := numbers(value); len(values) > 0 {
				samples[name] = values
			}
		}
		return nil
	}
	return samples, document(r, read)
}

// numbers decodes into pointers, or null would pass for zero.
func numbers(raw json.RawMessage) []float64 {
	var list []*float64
	if json.Unmarshal(raw, &list) != nil {
		list = make([]*float64, 1)
		if json.Unmarshal(raw, &list[0]) != nil {
			return nil
		}
	}
	values := make([]float64, len(list))
	for i, value := range list {
		if value == nil {
			return nil
		}
		values[i] = *value
	}
	return values
}
