# What makes work public.
gates:
  publish:
    - commands:
        - git push
        - git {subtree,lfs} push
        - hg push
        - svn commit
        - "{gh,glab} pr merge"
        - "{gh,glab} release {create,upload,edit}"
        - gh gist create
      message: This shares the work with other people.
      instead: commit it, and tell the user that it is ready
      examples:
        stops: [git push, git -C app push origin main, gh pr merge 7]
        passes: [git push --help, git push --dry-run, 'git -C "$dir" status', gh pr view 7]

    - commands:
        - "{npm,pnpm,yarn,bun} {publish,unpublish,deprecate}"
        - npm dist-tag {add,rm}
        - yarn npm publish
        - "{lerna,changeset,jsr,deno,vsce,ovsx} publish"
        - "{semantic-release,release-it,np}"
        - twine upload
        - "{uv,poetry,pdm,hatch,flit,rye,maturin} publish"
        - setup.py upload
        - cargo {publish,yank}
        - gem {push,yank}
        - mvn {deploy,deploy:*,release:perform}
        - gradle {publish,*:publish,publishPlugins,publishToSonatype,publish*Repository}
        - sbt {publish,publishSigned}
        - dotnet nuget {push,delete}
        - nuget {push,delete}
        - dart pub publish
        - mix hex.publish
        - pod trunk push
        - goreleaser release
      message: A version that reaches a registry cannot be taken back.
      instead: try it with `--dry-run` where the tool has one
      examples:
        stops: [yarn publish, mvn clean deploy, ./mvnw deploy, python -m twine upload dist/a.whl, dotenv -- npm publish]
        passes: [npm publish --dry-run, 'npm --prefix "$d" test', ./gradlew publishToMavenLocal, twine check dist/a.whl]

    - commands:
        - docker push
        - docker {image,manifest,compose} push
        - docker build --push
        - docker buildx build --push
        - docker-compose push
        - helm push
      message: Others may pull and run an image as soon as it is pushed.
      examples:
        stops: [docker push app:1, docker buildx build --push .]
        passes: [docker build -t app .]
