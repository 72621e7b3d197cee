package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-tenon/engine/disk"
)

// Store keeps a clone's trusted and held commands. Each is a file of its own, named by
// its ID and renamed into place, so writers need no lock and a look-up is one stat.
type Store struct{ trusted, held shelf }

// NewStore returns the store under dir, which is made on the first write.
func NewStore(dir string) Store {
	return Store{shelf(filepath.Join(dir, "trusted")), shelf(filepath.Join(dir, "held"))}
}

// Trust allows exactly these commands from now on, and stops holding them.
func (s Store) Trust(commands ...Command) error {
	for _, c := range commands {
		if err := s.trusted.put(c); err != nil {
			return err
		}
	}
	return s.Release(commands...)
}

// Revoke takes back the trust in these commands.
func (s Store) Revoke(commands ...Command) error { return s.trusted.remove(commands) }

// Trusted lists the trusted commands.
func (s Store) Trusted() ([]Command, error) { return s.trusted.list() }

// Held lists the commands that unattended runs left for a person to decide.
func (s Store) Held() ([]Command, error) { return s.held.list() }

// Release takes commands off the held list without trusting them.
func (s Store) Release(commands ...Command) error { return s.held.remove(commands) }

// shelf is a folder of commands.
type shelf string

func (s shelf) path(c Command) string { return filepath.Join(string(s), c.ID()+".json") }

func (s shelf) has(c Command) (bool, error) {
	_, err := os.Stat(s.path(c))
	return err == nil, disk.UnlessMissing(err)
}

func (s shelf) put(c Command) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	return disk.Replace(s.path(c), append(data, '\n'), 0o600)
}

func (s shelf) remove(commands []Command) error {
	for _, c := range commands {
		if err := disk.UnlessMissing(os.Remove(s.path(c))); err != nil {
			return err
		}
	}
	return nil
}

func (s shelf) list() ([]Command, error) {
	entries, err := os.ReadDir(string(s))
	if disk.UnlessMissing(err) != nil {
		return nil, err
	}
	commands := []Command{}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		name := filepath.Join(string(s), entry.Name())
		data, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue // removed since the folder was read
		}
		var c Command
		if err == nil {
			err = json.Unmarshal(data, &c)
		}
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", name, err)
		}
		commands = append(commands, c)
	}
	return commands, nil
}
