# What changes running systems.
gates:
  infrastructure:
    - commands:
        - terraform {apply,destroy,import,taint,force-unlock}
        - terraform {run,run-all} {apply,destroy}
        - terraform state {rm,mv,push,replace-provider}
        - terraform workspace delete
        - pulumi {up,destroy}
        - pulumi {stack,state} {rm,delete}
        - "{cdk,cdktf,sam,serverless} {deploy,destroy,delete,remove}"
        - ansible-playbook
        - ansible {-a,--args}
        - atmos {apply,deploy,destroy,clean}
        - vagrant destroy
        - "{sst,amplify,eb,lxc,incus,multipass} {deploy,remove,delete,terminate}"
      message: This creates, changes or destroys real infrastructure.
      instead: show the plan, as `terraform plan` and `pulumi preview` do
      examples:
        stops: [terraform -chdir=infra destroy, tofu apply -auto-approve, pulumi up --yes]
        passes: [terraform plan, terraform destroy -help, ansible-playbook --check site.yml]

    - commands:
        - kubectl {apply,create,delete,replace,patch,edit,scale,set,drain,cordon,taint}
        - kubectl rollout {restart,undo,pause,resume}
        - helm {install,upgrade,rollback,uninstall}
        - helmfile {apply,sync,destroy,delete}
        - "{argocd,flux,kops,kind,k3d,minikube,istioctl} {delete,uninstall}"
        - kubeadm reset
        - nomad {stop,purge,drain}
      message: This changes a live cluster.
      instead: add `--dry-run=client`, or use `kubectl diff`
      examples:
        stops: [kubectl -n prod delete pod web, helm delete app]
        passes: [kubectl get pods, kubectl apply -f a.yaml --dry-run=client, kubectl rollout status deploy/web]

    - commands:
        - aws {delete-*,terminate-*,deregister-*,purge-*,batch-delete-*,schedule-key-deletion}
        - aws {remove-*,disable-*,revoke-*,detach-*,stop-*,reboot-*,release-*,change-resource-record-sets}
        - aws s3 {rm,rb,mv}
        - aws s3 sync --delete
        - aws cloudformation deploy
        - "{gcloud,az,doctl,hcloud,eksctl} {delete,delete-*,destroy,purge,deploy,rm,remove}"
        - "{oci,linode-cli,scw,ibmcloud,openstack,databricks,fastly,modal,kamal} {delete,*-delete,delete-*,terminate,destroy,rm,remove,purge}"
        - "{stripe,circleci,consul,op} {delete,remove,remove-secret}"
        - "{doppler,infisical} {secrets,projects,configs,environments} delete"
        - "{azcopy,mc,s3cmd,s5cmd,b2} {rm,rb,del,remove,delete-*}"
        - "{gh,glab} {issue,run,gist,label,cache,ssh-key,gpg-key,codespace,project,secret,variable} delete"
        - "{gh,glab} repo {archive,transfer}"
        - gh release delete-asset
        - gsutil {rm,rb}
        - gsutil rsync -d
        - rclone {sync,delete,deletefile,purge,move,cleanup,dedupe}
        - "{netlify,fly,wrangler,firebase,vercel} {deploy,destroy,delete,remove,rm,*:delete}"
        - vercel --prod
        - heroku {destroy,*:destroy,pg:reset}
        - railway {up,down,delete}
        - vault {delete,destroy,disable,revoke}
        - curl -X DELETE
        - wget --method DELETE
        - http DELETE
        - rsync --delete *:*
      message: This deploys to a remote service, or deletes from one.
      examples:
        stops: [aws ec2 terminate-instances --instance-ids i-1, gcloud compute instances delete web, fly deploy]
        passes: [aws s3 ls, gcloud compute instances list]

    - commands:
        - docker {system,volume,image,container,network,builder,buildx,pod} prune
        - docker system reset
        - docker {stack,service,node,secret,machine} rm
        - docker swarm leave
        - docker {container,image,pod} rm --force
        - docker volume rm
        - docker compose {down,rm} --volumes
        - docker compose down --rmi
        - docker-compose {down,rm} --volumes
        - docker-compose down --rmi
        - docker {rm,rmi} --force
        - docker kill
        - iptables {-F,--flush}
        - nft flush
        - ufw {disable,reset}
        - "{shutdown,reboot,poweroff,halt}"
        - "{init,telinit} {0,6}"
        - service stop
        - nginx -s {stop,quit}
        - launchctl {unload,bootout,remove}
        - virsh {destroy,undefine,vol-delete}
        - ip {link,route,address} {delete,del,flush}
        - "{apt,apt-get,dnf} {remove,purge,autoremove}"
        - "{userdel,groupdel}"
        - systemctl {stop,disable,mask,poweroff,reboot,halt}
      message: This deletes containers or their data, or stops a service of this machine.
      instead: stop only the containers that you started
      examples:
        stops: [docker system prune -af, docker compose down -v]
        passes: [docker compose down, docker ps, systemctl status nginx]
