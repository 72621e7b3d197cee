package risk

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// tidy makes a path that was typed twice, or with a leading ./, count once.
func tidy(files []File) []File {
	seen := make(map[string]bool, len(files))
	var unique []File
	for _, f := range files {
		if f.Path = path.Clean(f.Path); !seen[f.Path] {
			seen[f.Path], unique = true, append(unique, f)
		}
	}
	return unique
}

// IsCode reports whether a path is neither documentation nor process.
func IsCode(name string) bool {
	top, _, nested := strings.Cut(name, "/")
	return !hasExtension(name, ".md .mdx .markdown") && (!nested || !among(top, "docs openspec .tenon .pipeline"))
}

func isAuth(f File) bool {
	return hasWord(f.Path, "auth authn authz authenticate authenticated authentication authenticator authorize "+
		"authorise authorization authorisation authorizer oauth oidc openid saml sso jwt login logout signin "+
		"password passwords passwd credential credentials permission permissions rbac acl csrf mfa totp session sessions")
}

func isContract(f File) bool {
	return hasExtension(f.Path, ".proto .graphql .graphqls .gql .thrift .avsc .wsdl .xsd") ||
		hasWord(f.Path, "contract contracts openapi swagger asyncapi schema schemas")
}

func isDependency(f File) bool {
	name := strings.ToLower(f.Path)
	return among(path.Base(name), "go.mod go.sum go.work go.work.sum package.json package-lock.json "+
		"npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml bun.lockb deno.json cargo.toml pyproject.toml "+
		"setup.py setup.cfg pipfile gemfile composer.json pom.xml build.gradle build.gradle.kts libs.versions.toml "+
		"package.swift package.resolved podfile pubspec.yaml mix.exs packages.config packages.lock.json "+
		"directory.packages.props vcpkg.json conanfile.txt .gitmodules") ||
		hasExtension(name, ".lock .lockfile .gemspec .csproj") ||
		hasExtension(name, ".txt .in") && hasWord(name, "requirements constraints")
}

func isMigration(f File) bool {
	return hasWord(f.Path, "migration migrations migrate alembic flyway liquibase")
}

func isDeletedTest(f File) bool {
	return f.Status == Deleted && hasWord(f.Path, "test tests spec specs e2e")
}

// isProtected finds the files that say what passing means. A first catalog
// loosens nothing, so it is free.
func isProtected(f File) bool {
	if f.Path == ".tenon/tests/catalog.yaml" || f.Path == ".tenon/tests/catalog.yml" {
		return f.Status != Added
	}
	return strings.HasPrefix(f.Path, ".tenon/tests/baselines/") || strings.HasPrefix(f.Path, ".pipeline/workflows/")
}

// among reports whether word is in a list separated by spaces.
func among(word, list string) bool {
	for candidate := range strings.FieldsSeq(list) {
		if candidate == word {
			return true
		}
	}
	return false
}

func hasExtension(name, list string) bool { return among(strings.ToLower(path.Ext(name)), list) }

// hasWord ignores a word's trailing digits too, as in oauth2.
func hasWord(name, list string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool {
		return among(word, list) || among(strings.TrimRightFunc(word, unicode.IsDigit), list)
	})
}

// words splits at punctuation and camelCase: "api/JWTParser.go" gives api, jwt, parser, go.
func words(name string) []string {
	var out strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if i > 0 && unicode.IsUpper(r) &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			out.WriteByte(' ')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(out.String())
}
