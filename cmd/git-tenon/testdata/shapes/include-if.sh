# The only identity there is comes from a conditional include.
git config --file "$HOME/work.inc" user.name Included
git config --file "$HOME/work.inc" user.email included@example.com
git config --global "includeIf.gitdir:$WORK/.path" work.inc
git config --global user.useConfigOnly true
git config --global init.defaultBranch main
echo GIT_CONFIG_COUNT=0
