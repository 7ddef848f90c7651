# What cannot be had back. It is `ask` unless a pack says otherwise.
gates:
  destructive:
    - commands:
        - git reset --hard
        - git reset --merge
        - git restore --worktree
        - git checkout --force
        - git switch --discard-changes
        - git checkout-index --force
        - git read-tree --reset -u
        - git rm --force
        - git worktree remove --force
        - git submodule {deinit,update} --force
        - "{hg,svn} revert"
        - hg update --clean
      except: [git rm --cached]
      message: This throws away changes that were never committed.
      instead: put them aside with `git stash`, or undo your own edit by editing
      examples:
        stops:
          [git reset --hard HEAD~1, git checkout -- ., git restore ., git checkout HEAD -- src/a.ts, git switch -f main]
        passes: [git reset HEAD~1, git restore --staged ., git checkout -b fix, git checkout main]

    - commands:
        [git clean --force, git clean -d, git clean -x, git clean -X, git -c clean.requireForce=false clean, hg purge]
      message: This deletes files that git has no copy of.
      instead: list them with `git clean -n`, and remove your own by name
      examples:
        stops: [git clean --force, git clean -xdf]
        passes: [git clean -nd]

    - commands:
        - git stash {drop,clear}
        - git branch --force
        - git checkout -B
        - git switch -C
        - git tag {--delete,--force}
        - git update-ref -d
        - git reflog {expire,delete,drop}
        - git gc --prune={now,all}
        - git prune
        - git {filter-branch,filter-repo}
        - git lfs migrate {import,export}
        - git lfs prune
        - hg strip
      message: This drops or rewrites commits that may have no other name.
      instead: use `git branch -d`, which refuses to lose work, or leave them in place
      examples:
        stops: [git branch -D old, git stash clear, git reflog expire --expire=now --all, git gc --prune=now]
        passes: [git branch -d merged, git stash pop, git gc, git tag v1]

    - commands:
        - git push {--force,--delete,--mirror,--prune}
        - "{gh,glab} {repo,release} delete"
        - "{gh,glab} api -X DELETE"
      message: This overwrites or deletes history that other people share.
      instead: push to a new branch
      examples:
        stops: [git push -f, git push --force-with-lease, git push origin +main, "git push origin :old"]
        passes: [git push -u origin fix, git push --force --dry-run]

    - removes: [repository, uncommitted, outside]
      message: This deletes files of which the repository has no copy.
      instead: remove your own files by name, or commit the work first
      examples:
        stops:
          [
            rm -rf .git,
            rm -rf ~/projects,
            rm -r ../other,
            'rm -rf "$dir"/*',
            find ~ -delete,
            rm .git/index,
            rm /etc/hosts,
          ]
        passes:
          [
            rm -rf node_modules dist,
            rm -rf /tmp/scratch,
            'd=$(mktemp -d); rm -rf "$d"',
            rm notes.txt,
            rm .git/index.lock,
          ]

    - commands:
        - "{mkfs,mkfs.*,shred,blkdiscard,lvremove,vgremove,pvremove,lvreduce,vgreduce,pvcreate}"
        - dd of=/dev/{sd,hd,vd,xvd,nvme,mmcblk,disk,rdisk,mapper,md}*
        - wipefs {--all,--offset}
        - sgdisk {--zap-all,--zap,--clear,--delete}
        - "{fdisk,sfdisk,gdisk,parted} /dev/*"
        - "{zfs,zpool} {destroy,rollback}"
        - mdadm {--zero-superblock,--create,--stop,--remove,--fail}
        - btrfs {subvolume,device} {delete,remove}
        - dmsetup {remove,remove_all,wipe_table,clear}
        - nvme {format,sanitize}
        - hdparm {--security-erase,--security-erase-enhanced,--trim-sector-ranges}
        - badblocks -w
        - diskutil {erase,zero,partition}*
        - cryptsetup {luksFormat,erase,luksErase}
        - "{chmod,chown,chgrp} -R {/,~,/etc*,/usr,/usr/bin,/usr/lib,/var,/home,/root,/bin,/sbin,/lib,/boot}"
        - crontab -r
        - truncate {/etc,/boot,/bin,/sbin,/usr/bin,/var/log,/var/lib}/*
        - mv /dev/null
        - userdel --remove
        - userdel -r
      writes: ["/dev/{sd,hd,vd,xvd,nvme,mmcblk,disk}*", "/etc/{passwd,shadow,sudoers,fstab}", "/boot/**"]
      message: This wipes a disk, a file or a part of the system for good.
      examples:
        stops: [mkfs.ext4 /dev/sda1, dd if=/dev/zero of=/dev/sda, cat image > /dev/sdb, chmod -R 777 /, crontab -r]
        passes: [dd if=/dev/zero of=blank.img count=1, fdisk -l /dev/sda, chmod -R u+w build, crontab -l]
