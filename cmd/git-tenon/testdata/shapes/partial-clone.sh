git -C "$PWD.git" config uploadpack.allowFilter true
git clone --quiet --filter=blob:none --no-checkout "file://$PWD.git" ../partial
rm -rf .git
mv ../partial/.git .
git reset --quiet --hard
[ "$(git config remote.origin.promisor)" = true ]
