mkdir -p outside/deep
echo text >outside/deep/file
git add outside
git commit --quiet --message 'Add a folder to leave out'
git push --quiet
git sparse-checkout set --cone --sparse-index docs .pipeline
[ ! -e outside ]
