package jira

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/yamlfile"
)

// The variables that configure the site.
const (
	EnvSite  = "TENON_JIRA_URL"
	EnvEmail = "TENON_JIRA_EMAIL"
	EnvToken = "TENON_JIRA_TOKEN"
)

type settings struct {
	URL   string `yaml:"url"`
	Email string `yaml:"email"`
	Token string `yaml:"token"`
}

// Open returns a client for the site that the user's environment names, or else
// jira.yaml in userDir, their own configuration folder. It sends nothing.
// There is no other constructor, so a repository cannot choose the site.
func Open(userDir string, getenv func(string) string) (*Client, error) {
	s := settings{getenv(EnvSite), getenv(EnvEmail), getenv(EnvToken)}
	// The file's token belongs to the file's site, so it is not read for another.
	// A relative folder would be looked up in the repository.
	if s.URL == "" && filepath.IsAbs(userDir) {
		file, err := readSettings(filepath.Join(userDir, "jira.yaml"))
		if err != nil {
			return nil, err
		}
		s = settings{file.URL, cmp.Or(s.Email, file.Email), cmp.Or(s.Token, file.Token)}
	}
	return newClient(strings.TrimSpace(s.URL), strings.TrimSpace(s.Email), strings.TrimSpace(s.Token))
}

func readSettings(path string) (settings, error) {
	var s settings
	data, err := yamlfile.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	// The reader's messages quote the file, and any part of it may be the token.
	if invalid, ok := errors.AsType[*yamlfile.Error](yamlfile.Decode(path, data, &s).Err()); ok {
		problem := invalid.Problems[0]
		problem.Message = `expected only the lines "url: ...", "email: ..." and "token: ..."`
		return s, fault.New(CodeConfig, "%s", problem).WithHint("correct that line, and put the token in quotes")
	}
	return s, nil
}

func newClient(address, email, token string) (*Client, error) {
	if address == "" || token == "" {
		return nil, fault.New(CodeNotConfigured, "Jira needs a site address and a token").
			WithHint("set %s and %s, and for Jira Cloud %s", EnvSite, EnvToken, EnvEmail)
	}
	site, err := parseSite(address)
	if err != nil {
		return nil, err
	}
	if email == "" && strings.HasSuffix(site.Hostname(), ".atlassian.net") {
		return nil, fault.New(CodeConfig, "Jira Cloud needs the email address of the token's account").WithHint("set %s", EnvEmail)
	}
	basic := base64.StdEncoding.EncodeToString([]byte(email + ":" + token))
	header := "Bearer " + token
	if email != "" {
		header = "Basic " + basic
	}
	return &Client{
		site:  site,
		cloud: email != "",
		http: &http.Client{
			Timeout:       requestTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		authorize: func(r *http.Request) { r.Header.Set("Authorization", header) },
		redact:    strings.NewReplacer(basic, "[token]", token, "[token]").Replace,
	}, nil
}

// parseSite never quotes the address, which may hold a password.
func parseSite(address string) (*url.URL, error) {
	site, err := url.Parse(address)
	if err != nil || site.Hostname() == "" || site.User != nil || site.RawQuery != "" || site.Fragment != "" {
		return nil, fault.New(CodeConfig, "the Jira address must be https://HOST or https://HOST/PATH, with no user name or query").
			WithHint("correct %s, or url in jira.yaml", EnvSite)
	}
	site.Host = strings.ToLower(site.Host)
	ip, _ := netip.ParseAddr(site.Hostname()) // a name gives the zero address, which is not loopback
	switch {
	case site.Scheme == "https":
		site.Host = strings.TrimSuffix(site.Host, ":443")
	case site.Scheme != "http" || !ip.IsLoopback() && site.Hostname() != "localhost":
		return nil, fault.New(CodeConfig, "the Jira address must use https, or the token would travel unencrypted").
			WithHint("correct %s, or url in jira.yaml", EnvSite)
	}
	site.Path, site.RawPath = strings.TrimRight(site.Path, "/")+"/", ""
	return site, nil
}

// CheckSite fails unless an address from a repository, such as a Brief's
// tracker.endpoint, is the configured site. An empty address passes.
func (c *Client) CheckSite(address string) error {
	if address == "" {
		return nil
	}
	if site, err := parseSite(address); err == nil && site.String() == c.site.String() {
		return nil
	}
	// The address may have been expanded from any variable, so it is not quoted.
	return fault.New(CodeOtherSite, "tracker.endpoint is not the Jira site that you configured, %s", c.site).
		WithHint("correct the Brief, or if you trust its site, set %s to it", EnvSite)
}
