package hooks

import (
	"os"

	"git-tenon/engine"
	"git-tenon/gitstate"
	"git-tenon/hooks/install"
)

// siteOf asks git where a repository's hooks are.
func siteOf(repo *gitstate.Repo) (install.Site, error) {
	config, err := repo.Config()
	if err != nil {
		return install.Site{}, err
	}
	binary, err := os.Executable()
	hooksPath := config.Lookup("core.hookspath")
	return install.Site{
		HooksDir: repo.HooksDir, CommonDir: repo.CommonDir, WorkTree: repo.WorkTree, Bare: repo.Bare,
		HooksPath: hooksPath.Value, HooksPathScope: hooksPath.Scope, Binary: binary,
	}, err
}

// Inspect says whether each of our hooks runs in a repository.
func Inspect(repo *gitstate.Repo) (install.Report, error) {
	site, err := siteOf(repo)
	if err != nil {
		return install.Report{}, err
	}
	return install.Inspect(site)
}

// Install puts our hooks where git runs them.
func Install(e *engine.Engine, opts install.Options) (install.Report, error) {
	if _, err := gitstate.Version(); err != nil {
		return install.Report{}, err
	}
	site, err := siteOf(e.Repo())
	if err != nil {
		return install.Report{}, err
	}
	return install.Install(site, opts)
}

// Uninstall takes them out again.
func Uninstall(e *engine.Engine) (install.Report, error) {
	site, err := siteOf(e.Repo())
	if err != nil {
		return install.Report{}, err
	}
	return install.Uninstall(site)
}
