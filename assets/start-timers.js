// A hidden tab's own timers are slowed to one a second, or one a minute. A worker's are not.
onmessage = ({ data: [id, ms] }) => setTimeout(() => postMessage(id), ms);
