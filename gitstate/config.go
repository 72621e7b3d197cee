package gitstate

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// Setting is one line of git's configuration. In Key the section and the last
// part are in lower case, as git prints them.
type Setting struct{ Scope, Key, Value string }

// Config is git's configuration, weakest setting first.
type Config []Setting

func readConfig(git runner) (Config, error) {
	out, err := git.run("config", "--list", "--show-scope", "-z")
	if err != nil {
		return nil, err
	}
	fields := records(out, "\x00")
	config := make(Config, 0, len(fields)/2)
	for i := 0; i+1 < len(fields); i += 2 {
		key, value, hasValue := strings.Cut(fields[i+1], "\n")
		if !hasValue {
			value = "true"
		}
		config = append(config, Setting{Scope: fields[i], Key: key, Value: value})
	}
	return config, nil
}

type configCache struct {
	mu     sync.Mutex
	config Config
}

func (c *configCache) get(git runner) (_ Config, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.config == nil {
		c.config, err = readConfig(git)
	}
	return c.config, err
}

func (c *configCache) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.config = nil
}

// Config returns the configuration, read once and again after we change it.
func (r *Repo) Config() (Config, error) { return r.config.get(r.git) }

// Lookup returns the setting that wins for key, or the zero Setting.
func (c Config) Lookup(key string) Setting {
	for _, setting := range slices.Backward(c) {
		if setting.Key == key {
			return setting
		}
	}
	return Setting{}
}

// Get returns the value that wins for key, or "".
func (c Config) Get(key string) string { return c.Lookup(key).Value }

// Bool reads a value as git reads a boolean.
func (c Config) Bool(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(c.Get(key)))
}

// Signs reports whether the user has set up signing.
func (c Config) Signs() bool { return c.Bool("commit.gpgsign") || c.Get("user.signingkey") != "" }

// Subsections maps each x with a setting section.x.name to its value.
func (c Config) Subsections(section, name string) map[string]string {
	found := map[string]string{}
	for _, setting := range c {
		if rest, ok := strings.CutPrefix(setting.Key, section+"."); ok {
			if sub, ok := strings.CutSuffix(rest, "."+name); ok {
				found[sub] = setting.Value
			}
		}
	}
	return found
}

// Remotes lists the configured remotes, origin first.
func (c Config) Remotes() []string {
	var remotes []string
	for name := range c.Subsections("remote", "url") {
		remotes = append(remotes, name)
	}
	slices.Sort(remotes)
	if i := slices.Index(remotes, "origin"); i > 0 {
		remotes = slices.Insert(slices.Delete(remotes, i, i+1), 0, "origin")
	}
	return remotes
}

// SetConfig sets a key in the repository's own configuration.
func (r *Repo) SetConfig(key, value string) error {
	return r.editConfig("--replace-all", key, value)
}

// AddConfig gives a key one more value in the repository's own configuration,
// unless it has that one.
func (r *Repo) AddConfig(key, value string) error {
	return r.editConfig("--fixed-value", "--replace-all", key, value, value)
}

// UnsetConfig removes a key from the repository's own configuration, if it is there.
func (r *Repo) UnsetConfig(key string) error { return r.unset("--unset-all", key) }

// UnsetConfigValue removes one of a key's values, if it is there.
func (r *Repo) UnsetConfigValue(key, value string) error {
	return r.unset("--fixed-value", "--unset-all", key, value)
}

func (r *Repo) unset(args ...string) error {
	const notThere = 5
	if err := r.editConfig(args...); !exitedWith(err, notThere) {
		return err
	}
	return nil
}

// editConfig waits out another writer, as git gives up on config.lock at once.
func (r *Repo) editConfig(args ...string) error {
	defer r.config.forget()
	git := r.git
	git.sheltered = true
	for wait := 5 * time.Millisecond; ; wait *= 2 {
		_, err := git.run(append([]string{"config", "--local"}, args...)...)
		if !says(err, "File exists") || wait > time.Second {
			return err
		}
		time.Sleep(wait)
	}
}
