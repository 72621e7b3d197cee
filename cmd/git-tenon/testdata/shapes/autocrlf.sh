git config --global core.autocrlf true
git config --global core.safecrlf false
git ls-files -z | xargs -0 rm
git checkout --quiet .
grep -q "$(printf '\r')" README
