package report

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	maxLine  = 32 << 20
	maxDepth = 100
)

var errTooDeep = fmt.Errorf("its groups are nested more than %d deep", maxDepth)

func lines(r io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, maxLine)
	return scanner
}

// stream walks a JSON document without holding it.
type stream struct{ *json.Decoder }

// document reads the one object that r holds.
func document(r io.Reader, field func(s stream, key string) error) error {
	s := stream{json.NewDecoder(r)}
	if err := s.object(func(key string) error { return field(s, key) }); err != nil {
		return err
	}
	if _, err := s.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more after its end")
	}
	return nil
}

// object calls field for each key, which must consume the value.
func (s stream) object(field func(key string) error) error {
	return s.within('{', func() error {
		token, err := s.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return field(key)
	})
}

func (s stream) array(item func() error) error { return s.within('[', item) }

func (s stream) within(open json.Delim, member func() error) error {
	token, err := s.Token()
	if err != nil {
		return err
	}
	if token != open {
		return fmt.Errorf("expected %s at byte %d", open, s.InputOffset())
	}
	for s.More() {
		if err := member(); err != nil {
			return err
		}
	}
	_, err = s.Token()
	return err
}

func (s stream) skip() error { return s.Decode(new(json.RawMessage)) }
