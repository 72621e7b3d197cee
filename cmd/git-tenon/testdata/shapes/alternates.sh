git clone --quiet --shared --no-checkout "$PWD.git" ../borrower
rm -rf .git
mv ../borrower/.git .
git reset --quiet --hard
[ -s .git/objects/info/alternates ]
